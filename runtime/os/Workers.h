//===- Workers.h - What libomp's threads may and may not do ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A worker that the runtime has had libomp start is one that the serial
/// program lacks. So it is *reserved*: it takes no signals, even when it is
/// idle, and it stays on its caller's processors.
///
/// libomp has one pool, and may later give that worker to a parallel region of
/// the program's. The runtime hears of that through OMPT, OpenMP's interface
/// for tools. The thread then gets the masks that it would have been started
/// with, and from then on is only borrowed for the length of a loop.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_WORKERS_H
#define SPWAVE_RUNTIME_OS_WORKERS_H

#include "runtime/os/Affinity.h"
#include "runtime/support/Clock.h"
#include "runtime/support/FunctionRef.h"
#include <atomic>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace spwave::rt {

/// What a worker lets the others of its team know.
struct Teammate {
  pid_t Id = 0;
  std::atomic<bool> IsReserved = false;
  std::atomic<const void *> Team = nullptr;
  std::atomic<unsigned> Number = 0;
  /// The latest regions in which it has begun and ended its part.
  std::atomic<uint64_t> Begun = 0, Ended = 0;
  /// When it was moved to another's core, or zero.
  std::atomic<Nanoseconds> LentAt = 0;
  std::atomic<int> LentProcessor = 0;
  Teammate *Next = nullptr;
};

Teammate &thisTeammate();

/// Counts the calling thread as a worker until it ends.
void enlistWorker();

/// Visits every worker of the process. None ends meanwhile.
void forEachTeammate(FunctionRef<void(Teammate &)> Visit);

/// Covers a worker's part in one of the runtime's regions.
class WorkerScope {
public:
  /// \p Signals and \p Processors are the masks that the program has given the
  /// region's caller. The latter is null if libomp is to bind the threads.
  WorkerScope(const sigset_t &Signals, const CpuMask *Processors);
  WorkerScope(const WorkerScope &) = delete;
  WorkerScope &operator=(const WorkerScope &) = delete;
  ~WorkerScope();

private:
  std::optional<sigset_t> Restored;
};

/// Undoes what libomp does to the calling thread's affinity during a scope.
class KeptAffinity {
public:
  KeptAffinity() = default;
  KeptAffinity(const KeptAffinity &) = delete;
  KeptAffinity &operator=(const KeptAffinity &) = delete;
  ~KeptAffinity();

  const CpuMask Before;
};

/// The setting that has libomp report the program's regions, if it starts on
/// the calling thread during a visit. Nothing if another tool is to get them.
std::optional<std::string> settingForWatching();

/// Notes that the program had loaded libomp before the runtime wanted it.
void noteLibompIsShared();

/// Whether the program has parallel regions of its own, or may have.
bool programUsesLibomp();

/// The live threads that have worked for the runtime. Throws std::bad_alloc.
std::vector<pid_t> listWorkers();
unsigned countWorkers();

/// Notes that the caller is a forked child, which has none.
void forgetWorkers();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_WORKERS_H
