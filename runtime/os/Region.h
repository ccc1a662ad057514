//===- Region.h - One parallel region ---------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A worker that the kernel has put behind another process would hold up its
/// team for a time slice, at a wait or at libomp's join. So a thread that has
/// waited long looks for *stragglers*, whose processor time stands still. It
/// moves each to its own core, and yields that.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_REGION_H
#define SPWAVE_RUNTIME_OS_REGION_H

#include "runtime/os/Host.h"
#include "runtime/os/Idling.h"
#include "runtime/os/Libomp.h"
#include "runtime/os/Visit.h"
#include "runtime/support/RecentTime.h"
#include <exception>

namespace spwave::rt {

struct Teammate;

/// What libomp has started for one of the program's threads.
struct TeamOfThread {
  unsigned spinningAt(Nanoseconds Time) const {
    return Time - Ended < SpinPolicy::SpinTime ? Spinning : 0;
  }

  pid_t Leader = 0;
  unsigned Size = 0; ///< The most so far. Zero until libomp knows the thread.
  unsigned Affordable = UINT32_MAX;
  Backoff Retry;

  RecentTime Signal, Fork, Wake;
  SpinPolicy AfterLoops;
  CoreShare Cores;
  // The latest region.
  uint64_t Serial = 0;
  Nanoseconds Ended = 0;
  bool WasLoop = false;
  unsigned Spinning = 0; ///< The workers that it has left so.
};

class Region {
public:
  Region(ThreadBody Body, Sequel Next) : Body(Body), Next(Next) {}

  /// Runs the body on a team of at most \p MaxThreads, and measures the
  /// machine.
  void fork(const Libomp &Library, TeamOfThread &Team, unsigned MaxThreads);
  void runAlone() { runPart(0, 1); }
  /// Returns how many threads have run the body. Throws what the first has.
  unsigned finish() const;

  /// Ends a worker's stay on a core that it was lent, if it has had its turn.
  static void returnLentCore();

private:
  friend class Waiter;

  static void enter(int32_t *GlobalThread, int32_t *Thread, void *Self);
  void runPart(unsigned Thread, unsigned TeamSize) noexcept;
  void lead();
  void follow(unsigned Thread, unsigned TeamSize);
  void helpStragglers(Nanoseconds Waited);
  void moveAway(Teammate &Worker, int Processor) const;
  void learn(bool Spins);

  ThreadBody Body;
  const Sequel Next;
  const Libomp *Library = nullptr;
  TeamOfThread *Team = nullptr;
  Visit *const Shared = CurrentVisit.Shared;
  /// Those of the caller. Null if libomp binds the threads.
  const CpuMask *Processors = nullptr;
  const FloatState Callers = FloatState::current();
  uint64_t Serial = 0;
  Nanoseconds Start = 0, WakePatience = 0;
  int CallersProcessor = -1;
  unsigned Wanted = 1;
  /// Threads share a core, and so must yield it when they wait.
  std::atomic<bool> Crowded = false;

  alignas(FalseSharingBytes) std::atomic<unsigned> Finished = 0;
  std::atomic<Nanoseconds> LastBegin = 0, LastEnd = 0;

  alignas(FalseSharingBytes) unsigned Threads = 1;
  std::atomic<unsigned> LostCores = 0;
  std::atomic<bool> Helping = false, Joining = false, Failed = false;
  std::exception_ptr FirstError = nullptr;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_REGION_H
