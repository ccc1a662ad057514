//===- Host.h - The host process and its threads --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// All that the runtime may know of libomp and of the process that it runs in.
/// Nothing outside this folder includes any other of its headers.
///
/// The program must not be able to tell that the runtime has been there. So the
/// runtime runs only in *visits*. During one, the calling thread is on a stack
/// of the runtime's, takes no asynchronous signal, cannot be cancelled and has
/// no floating-point traps. All of that is undone when the visit ends, and the
/// signals that have arrived are then delivered. So a handler finds no lock
/// held and no other thread at work, and may do what it likes.
///
/// Threads come from libomp, which is loaded when a second one is first wanted.
/// Wherever that is not safe, a team consists of the calling thread.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_HOST_H
#define SPWAVE_RUNTIME_OS_HOST_H

#include "runtime/support/FloatState.h"
#include "runtime/support/FunctionRef.h"
#include "runtime/support/Machine.h"
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace spwave::rt {

//===-- Visits ------------------------------------------------------------===//

/// What the program finds when a visit ends. It starts as the program left it.
struct Caller {
  int Errno = errno;
  FloatState Environment = FloatState::current();
};

/// It must throw nothing.
using VisitBody = FunctionRef<void(Caller &)>;

enum class Admission : uint8_t {
  Admitted,
  NotNow, ///< As in a signal handler.
  Never,  ///< As in a sandbox.
};

/// Runs \p Body, unless this is no place to allocate, lock or call the kernel.
Admission visit(VisitBody Body);

/// Runs \p Body whatever has happened, to go on with what a visit has begun.
void revisit(VisitBody Body);

/// Refuses the calling thread's visits from one call to the other. The
/// program's fork handlers may run while those of the runtime and libomp hold
/// locks.
void beginFork();
void endFork();

/// Whether the calling thread is in a visit, or works for one.
bool isVisiting();
/// Whether it works for another thread's.
bool isWorking();

/// Says why a visit has been refused, or returns null if none has.
const char *describeRefusal();

/// Whether the visit should end as soon as it can: a signal's handler is
/// waiting, or the threads must go. It reads the clock, and little else.
bool isInterrupted();

/// The same for work that cannot be resumed. Throws GiveUp. Each time it does,
/// such work gets longer, so that a timer cannot keep it from ever finishing.
void checkInterrupt();

/// Whether the visit is holding back any signal that has a handler.
bool hasHandlers();

/// Stops holding back \p All signals, none of which may have a handler.
/// Otherwise it releases only those that usually end a program, if they have
/// none.
void releaseSignals(bool All);

/// Runs \p Body on as much stack as a program's main thread usually has. Throws
/// what that does, or std::bad_alloc.
void onLargeStack(FunctionRef<void()> Body);

//===-- The process -------------------------------------------------------===//

/// Whether none of the program's code can run on another thread before the
/// visit ends. Throws std::bad_alloc.
bool isOnlyThread();

/// Whether the program has a handler for SIGSEGV or SIGBUS. It must not run on
/// a worker.
bool hasFaultHandler();

/// Whether a seccomp filter may kill the process for an unusual system call.
bool isFiltered();

/// Whether a library could start a thread with the default attributes. The
/// program's thread-local data may leave it no stack.
bool allowsDefaultThreads();

/// Whether a device may write to the process's pages unseen.
bool mayHavePinnedPages();

/// Ends the threads, and refuses all later visits. The program is about to
/// sandbox itself.
void withdraw();

/// Waits a while for the parallel regions that are under way, and starts no
/// more. The process is exiting.
void stopTeams();

/// Ends the threads before libomp's destructor can. If a region has still not
/// ended, this ends the process, since that would free what the region uses.
void endLibomp();

/// The bytes that the process could still take, within its limits, those of its
/// control groups and the machine's memory. Throws std::bad_alloc.
size_t availableMemory();

/// Whether all processors are equally near to all memory.
bool hasUniformMemory();

/// Whether malloc would succeed.
bool canAllocate(size_t Bytes) noexcept;

//===-- Teams -------------------------------------------------------------===//

/// Two cache lines, since processors fetch them in pairs.
constexpr size_t FalseSharingBytes = 128;

/// Makes the next release cover the calling thread's non-temporal stores too,
/// which on x86 it otherwise does not.
inline void orderStreamingStores() {
#ifdef __x86_64__
  __builtin_ia32_sfence();
#endif
}

enum class TeamLimit : uint8_t {
  None,   ///< But for OpenMP's settings.
  Caller, ///< No thread is started.
  /// The caller's processors, less those of other ranks and those that other
  /// processes keep taking.
  FreeCores,
};
void limitTeams(TeamLimit Limit);

/// As the calling thread's teams have found it. libomp may grant fewer threads.
/// Throws GiveUp.
Machine describeMachine();
/// The same with one thread, which does not start libomp.
Machine describeCosts();

/// No team that is limited to free cores has more threads.
unsigned mostThreads();

/// Starts the threads. Throws GiveUp if several are wanted and there are none,
/// or if a long visit would divert to another thread a handler that jumps.
void requireTeam();

/// Whose code follows a parallel region. The runtime soon needs the threads
/// again, and the program may not.
enum class Sequel : uint8_t { Runtime, Program };

using ThreadBody = FunctionRef<void(unsigned Thread, unsigned TeamSize)>;

/// Runs \p Body once on each of at most \p MaxThreads, of which the caller is
/// number zero, and returns how many those were. They see all that the caller
/// has stored. Each has its floating-point modes, and the flags that it raises
/// are dropped. Throws only what \p Body does: with no team, the caller runs it
/// alone.
unsigned onEachThread(ThreadBody Body, unsigned MaxThreads = UINT32_MAX,
                      Sequel Next = Sequel::Runtime);

/// Runs \p Body for each index below \p Count, in any order and in parallel.
/// Throws only what \p Body does.
void parallelFor(size_t Count, FunctionRef<void(size_t)> Body,
                 Sequel Next = Sequel::Runtime);

/// One wait for another thread of the team. It spins, and lends its core to any
/// of them that has lost its own.
class Waiter {
public:
  /// Call this between two looks. Returns true now and then, once the wait has
  /// lasted longer than a signal does. Keeps errno.
  bool pause();

private:
  uint64_t Spins = 0;
  Nanoseconds Since = 0, Looked = 0;
};

//===-- The helper --------------------------------------------------------===//

/// Runs \p Job on a thread of its own, on another processor, while the program
/// goes on. There is one such *helper* at a time, and it is a team of one. The
/// job must throw nothing, take no lock and touch none of the program's memory.
/// \p Expected is about how long it takes. Returns false if it has not begun.
bool startHelper(std::function<void()> Job, Nanoseconds Expected);

/// That time, while there is a helper. Otherwise zero.
Nanoseconds helperTime();

/// The program is inside a transformed loop from one of these to the other.
/// Only then may the helper allocate: see Gate.h.
void beginLoop();
void endLoop();

/// Returns once the helper, if there is one, has done its job.
void awaitHelper();

//===-- The sampler -------------------------------------------------------===//

/// Calls \p Sample about once a millisecond, with the time since it last did,
/// on a thread of its own. It must not allocate or lock. Returns false if there
/// is no room for the thread. Call it once, in a visit.
bool startSampler(void (*Sample)(Nanoseconds Elapsed));

/// Returns once that thread has ended, if there is one.
void stopSampler();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_HOST_H
