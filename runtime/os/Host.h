//===- Team.h - Parallel regions on libomp --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime's own parallel regions, and what it asks of libomp. A host built
/// by GCC has omp_* functions of its own, from libgomp. Those that are used
/// here are bound to libomp by its symbol version, which libgomp lacks.
///
/// libomp aborts where it lacks memory or threads, so it is asked for nothing
/// that has not been seen to be there. A team may be smaller on that account.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TEAM_H
#define SPWAVE_RUNTIME_TEAM_H

#include <cstddef>
#include <functional>

namespace spwave::rt {

/// Makes the next release cover the calling thread's non-temporal stores too,
/// which on x86 it otherwise does not.
inline void orderStreamingStores() {
#ifdef __x86_64__
  __builtin_ia32_sfence();
#endif
}

/// From now on, teams have no more threads than the process has processors for,
/// whatever OpenMP's settings say.
void limitTeamsToCores();

/// Throws GiveUp unless libomp can run the calling thread's next parallel
/// region. The first call starts the threads.
void requireTeam();

/// Notes that the caller is a forked child, which has no threads.
void forgetTeam();

/// Makes the calling thread's next parallel region have at most \p Threads.
/// They will see all that it has stored so far. Follows requireTeam.
void requestTeam(unsigned Threads);

/// How many threads a parallel region would get, unless libomp withholds some.
/// Throws GiveUp.
unsigned expectedTeamSize();

/// The number of threads in the parallel region that the caller is running.
unsigned currentTeamSize();

/// Blocks asynchronous signals for good on the calling worker thread. A serial
/// program expects them to reach only the threads that it knows of.
void blockSignalsOnWorker();

/// Runs \p Body once on each thread that libomp grants, and returns how many
/// those were. An exception from any thread is rethrown on the caller's.
/// Each thread has the caller's floating-point modes, and the flags that it
/// raises are dropped. Throws GiveUp if there is no team.
unsigned onEachThread(const std::function<void()> &Body);

/// Runs \p Body for each index below \p Count, in any order and in parallel.
/// Throws only what \p Body does: with no team, the caller runs them all.
void parallelFor(size_t Count, const std::function<void(size_t)> &Body);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TEAM_H
