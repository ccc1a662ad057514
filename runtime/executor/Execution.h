//===- Execution.h - One run of a schedule --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks that a call may run in parallel, and runs it. Every thread gets the
/// caller's floating-point environment and its own scratch arrays, and the
/// flags and errno that the threads leave are collected.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_EXECUTOR_EXECUTION_H
#define SPWAVE_RUNTIME_EXECUTOR_EXECUTION_H

#include "runtime/executor/Relay.h"
#include "runtime/executor/ScratchCopies.h"
#include "runtime/executor/TallyGuard.h"
#include "runtime/executor/UndoLog.h"
#include "runtime/inspector/Replay.h"
#include "runtime/os/Host.h"
#include "runtime/privatization/Histograms.h"
#include "runtime/privatization/Workspace.h"
#include "runtime/scheduler/Schedule.h"
#include "runtime/support/SerialReason.h"
#include <atomic>

namespace spwave::rt {

class Execution;

} // namespace spwave::rt

/// What the executor has of its own for one thread of a schedule.
struct alignas(spwave::rt::FalseSharingBytes) spwave_worker {
  spwave::rt::Execution *Parent = nullptr;
  unsigned Thread = 0;
  /// The highest iteration that set errno, plus one, and what it set.
  std::pair<uint64_t, int> LastErrno = {};
  /// The floating-point flags, as of the executor's latest return.
  spwave::rt::FloatState::FlagSet Raised = 0;
  /// The tiles that it has been given last, and has not yet collected from.
  spwave_task Tiles = {};
};

namespace spwave::rt {

/// A schedule that is known to be valid for a call.
struct Assignment {
  std::shared_ptr<const Footprint> Ranges = nullptr;
  std::shared_ptr<const Schedule> Plan = nullptr;
  const ReplayResult *Replayed = nullptr; ///< It lives as long as Ranges.
  /// For a tiled loop, what the numbers in the plan stand for.
  std::vector<spwave_tile> Tiles = {};
  uint32_t TilesPerBand = 1;
  /// The same for the packed executor, which runs if there are any.
  std::shared_ptr<const spwave_range[]> Segments = nullptr;
  std::unique_ptr<Histograms> Copies = nullptr;
  std::unique_ptr<TallyGuard> Tallies = nullptr;
  /// The addresses of the cursors that move, and of what they fill.
  RangeList Filled = {};
  /// The executor cannot pause often enough for signals.
  bool HasLongIterations = false;
  /// Saving or copying more than this would take longer than the loop.
  size_t MaxCopiedBytes = SIZE_MAX;
  bool TrackPages = false; ///< See Settings.
};

class Execution {
public:
  /// Makes \p C ready for its executor. Throws GiveUp if the call cannot be run
  /// in parallel after all.
  Execution(const Call &C, Assignment Job, Workspace Memory,
            const Caller &From);

  /// Runs the executor on at most \p MaxThreads. Returns false if the visit is
  /// interrupted, and must then be called again in another.
  bool run(unsigned MaxThreads) noexcept;

  const spwave_task *nextTask(spwave_worker &Worker);
  uint64_t nextPart(const spwave_worker &Worker) {
    return Tail->nextPart(Worker.Thread);
  }
  spwave_scratch *histogram(spwave_worker &Worker, uint64_t Tile,
                            uint32_t Array);
  const spwave_scratch *scratch(const spwave_worker &Worker) const {
    return Scratch.of(Worker.Thread);
  }
  const spwave_range *owned(const spwave_worker &Worker) const {
    return &Owned[Owned.size() / Workers.size() * Worker.Thread];
  }
  void rollBack();

  /// Leaves memory and \p To as the serial loop would have them at its last
  /// iteration. If the run cannot be kept, leaves them as at an earlier one,
  /// most often the first, and returns why.
  SerialReason finish(Caller &To);
  unsigned teamSize() const { return GrantedThreads; }
  Workspace takeWorkspace() { return std::move(Memory); }

private:
  bool hasHistogram() const { return Job.Copies && !C.tiling().cursor_step; }
  bool runsAhead() const { return Undo && Undo->bytes(); }
  bool hasLongIterations() const {
    return Job.HasLongIterations || C.has(SPWAVE_MAY_NOT_END);
  }
  void checkSharing();
  void findOwners();
  SerialReason judge() const noexcept;
  void allocate();
  std::pair<uint64_t, uint64_t> rowsOf(uint32_t Band) const;
  void serve(spwave_worker &Worker);
  void fold(spwave_worker &Worker, uint32_t Band);
  void keepOutcomeOf(const spwave_worker &Worker);
  void handBack(Caller &To);

  Call C;
  Assignment Job;
  const Schedule &Plan;
  Workspace Memory;
  FloatState Environment;
  Dispatcher Tasks;
  std::unique_ptr<Relay> Tail; ///< Null if the schedule has no pipeline.
  bool IsInTail = false;
  std::vector<spwave_worker> Workers;
  ScratchCopies Scratch;
  std::vector<spwave_range> Owned; ///< For one thread after another.
  std::optional<UndoLog> Undo;
  unsigned GrantedThreads = 0;
  /// The tiles that have been folded, and the outcome of those.
  size_t Folded = 0;
  FloatState::FlagSet Raised = 0;
  std::pair<uint64_t, int> LastErrno = {};
  bool Resumed = false, Interrupted = false;
  std::atomic<bool> RolledBack = false;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_EXECUTOR_EXECUTION_H
