//===- Execution.h - One run of a schedule --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Hands out tasks to the executor's threads and makes them wait for each
/// other. It gives every thread the caller's floating-point environment and its
/// own scratch arrays, and collects the flags and errno that the threads leave.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_EXECUTOR_EXECUTION_H
#define SPWAVE_RUNTIME_EXECUTOR_EXECUTION_H

#include "runtime/executor/Pace.h"
#include "runtime/executor/UndoLog.h"
#include "runtime/os/Host.h"
#include "runtime/privatization/Histograms.h"
#include "runtime/privatization/Workspace.h"
#include "runtime/scheduler/Schedule.h"
#include "runtime/support/SerialReason.h"
#include <atomic>

namespace spwave::rt {

class Execution;

/// Two cache lines, since processors fetch them in pairs.
constexpr size_t FalseSharingBytes = 128;

} // namespace spwave::rt

/// One thread's place in a schedule.
struct alignas(spwave::rt::FalseSharingBytes) spwave_worker {
  using Schedule = spwave::rt::Schedule;

  spwave::rt::Execution *Parent = nullptr;
  const Schedule::Task *Running = nullptr, *Next = nullptr, *End = nullptr;
  /// What is left of the running task, which is handed out in pieces.
  Schedule::Task Rest = {};
  spwave_task Current = {};
  spwave::rt::Pace Pieces;
  bool Started = false, Finished = false;
  /// It shares its thread with other workers, and so returns instead of
  /// waiting.
  bool TakesTurns = false;
  uint32_t Done = 0; ///< Counts tasks, for a counter that is this thread's own.
  unsigned Thread = 0;
  unsigned Emptied = 0; ///< Counts the threads that have no task left to steal.
  /// The latest value read from another thread's counter.
  Schedule::Wait Seen = {};
  std::vector<spwave_scratch> Scratch;
  /// The highest iteration that set errno, plus one, and what it set.
  std::pair<uint64_t, int> LastErrno = {};
};

namespace spwave::rt {

/// A schedule that is known to be valid for a call.
struct Assignment {
  std::shared_ptr<const Footprint> Ranges = nullptr;
  std::shared_ptr<const Schedule> Plan = nullptr;
  /// For a tiled loop, what the numbers in the plan stand for.
  std::vector<spwave_tile> Tiles = {};
  uint32_t TilesPerBand = 1;
  std::unique_ptr<Histograms> Copies = nullptr;
  /// The addresses of the cursors that move, and of what they fill.
  RangeList Filled = {};
  spwave_executor_kind Executor = SPWAVE_IN_PLACE;
  /// The executor cannot pause often enough for signals.
  bool HasLongIterations = false;
};

class Execution {
public:
  /// Makes \p C ready for its executor. Throws GiveUp if the call cannot be run
  /// in parallel after all.
  Execution(const Call &C, Assignment Job, Workspace Memory,
            const Caller &From);

  /// Runs the executor on at most \p MaxThreads. If they are fewer than the
  /// schedule needs, the first does everything. Returns false if the visit is
  /// interrupted, and must then be called again in another.
  bool run(unsigned MaxThreads) noexcept;

  const spwave_task *nextTask(spwave_worker &Worker);
  spwave_scratch *histogram(spwave_worker &Worker, uint64_t Tile,
                            uint32_t Array);
  void rollBack();

  /// Leaves memory and \p To as the serial loop would have them at its last
  /// iteration. If the run cannot be kept, leaves them as they were before it
  /// and returns why.
  SerialReason finish(Caller &To);
  unsigned teamSize() const { return GrantedThreads; }
  Workspace takeWorkspace() { return std::move(Memory); }

private:
  struct alignas(FalseSharingBytes) Counter {
    std::atomic<uint32_t> Value = 0;
  };

  bool hasHistogram() const { return Job.Copies && !C.tiling().cursor_step; }
  bool runsAhead() const { return Undo && Undo->bytes(); }
  bool hasLongIterations() const {
    return Job.HasLongIterations || C.has(SPWAVE_MAY_NOT_END);
  }
  void checkSharing();
  SerialReason judge() const noexcept;
  void allocate();
  void work(unsigned Thread, unsigned TeamSize);
  void serve(spwave_worker &Worker);
  bool await(spwave_worker &Worker, Schedule::Wait Wait);
  bool mustStop();
  const Schedule::Task *advance(spwave_worker &Worker);
  const Schedule::Task *steal(spwave_worker &Worker);

  Call C;
  Assignment Job;
  const Schedule &Plan;
  Workspace Memory;
  FloatState Environment;
  Schedule::Task Everything;
  std::vector<Counter> Counters;
  std::vector<spwave_worker> Workers;
  std::optional<UndoLog> Undo;
  unsigned GrantedThreads = 0;
  std::atomic<FloatState::FlagSet> Raised = 0;
  bool Resumed = false, Interrupted = false;
  std::atomic<bool> RolledBack = false;
  std::atomic<bool> Stopping = false; ///< RolledBack or interrupted.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_EXECUTOR_EXECUTION_H
