//===- Context.h - What all loops share -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_CONTEXT_H
#define SPWAVE_RUNTIME_DRIVER_CONTEXT_H

#include "runtime/driver/ScheduleCache.h"
#include "runtime/privatization/Workspace.h"
#include "runtime/settings/Settings.h"
#include "runtime/tuning/Budget.h"

namespace spwave::rt {

struct Context {
  Context(Settings Chosen, Nanoseconds ProgramStart)
      : Options(std::move(Chosen)), Experiments(ProgramStart),
        Promised(Options.CheckPromises) {}

  /// The machine for a call that is expected to take \p Time, with no more
  /// threads than `auto` allows. Throws GiveUp.
  Machine machineFor(Nanoseconds Time = 0);
  /// Fits the memory budget to what the process has left, unless that has just
  /// been done. Needs no lock to be held. Throws std::bad_alloc.
  void reviewMemory();
  /// Whether data that has not been written goes unhashed.
  bool tracksPages() const {
    return Options.TrackPages && PageWatch::isAvailable();
  }
  static size_t cacheCapacity() { return ExtraMemory.limit() / 2; }

  const Settings Options;
  Budget Experiments;
  std::atomic<Nanoseconds> NextReview = 0;
  /// Loops take these in turn. A fork holds them all, and ThreadSanitizer lets
  /// a thread hold only so many.
  struct alignas(64) LoopLock : std::mutex {};
  std::array<LoopLock, 32> LoopLocks;

  std::mutex Lock; ///< Guards all that follows.
  size_t NextLoopLock = 0;
  ScheduleCache Cache;
  WorkspacePool Workspaces;
  Promises Promised;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_CONTEXT_H
