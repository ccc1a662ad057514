//===- Dispatcher.h - Hands out the tasks of a schedule ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each thread serves its own queue of tasks. If it has to wait, or is done,
/// while the thread of another has not come, it serves that queue as a guest.
/// So a worker that is slow to wake holds nobody up, and any team can run any
/// schedule.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_EXECUTOR_DISPATCHER_H
#define SPWAVE_RUNTIME_EXECUTOR_DISPATCHER_H

#include "runtime/abi.h"
#include "runtime/executor/Pace.h"
#include "runtime/os/Host.h"
#include "runtime/scheduler/Schedule.h"
#include <atomic>
#include <optional>

namespace spwave::rt {

/// The tasks that a schedule gives to one thread, and how far they have come.
struct alignas(FalseSharingBytes) TaskQueue {
  const Schedule::Task *Running = nullptr, *Next = nullptr, *End = nullptr;
  /// What is left of the running task, which is handed out in pieces.
  Schedule::Task Rest = {};
  spwave_task Piece = {};
  Pace Pieces;
  unsigned Thread = 0;
  uint32_t Done = 0; ///< Counts tasks, for a counter that is this thread's own.
  unsigned Emptied = 0; ///< Counts the threads that have no task left to steal.
  /// The latest value read from another thread's counter.
  Schedule::Wait Seen = {};
  std::optional<uint32_t> Unfolded; ///< A band that it has run.
  bool Started = false, Finished = false;
  bool IsGuest = false; ///< Another thread than its own is serving it.
  bool HasWaitedLong = false;

  /// Whoever has set this may use all of the above.
  std::atomic<bool> Taken = false;
  /// Its own thread has come, or it is finished.
  std::atomic<bool> Attended = false;
};

class Dispatcher {
public:
  /// Runs the executor on a queue until nextTask() returns null.
  using Server = FunctionRef<void(unsigned Thread)>;
  using Folder = FunctionRef<void(uint32_t Band)>;

  /// \p Pieces says how much of a task is handed out at a time.
  Dispatcher(const Schedule &Plan, Pace Pieces);

  /// Runs what is left of the schedule on at most \p MaxThreads, and returns
  /// how many it had.
  unsigned run(Server Serve, unsigned MaxThreads, Sequel Next);

  /// Returns null if the executor must return. If the schedule is banded, this
  /// calls \p Fold for each band that has been run, in order.
  const spwave_task *nextTask(unsigned Thread, Folder Fold);

  /// Ends the run early, as an interruption does.
  void stop() { Stopping = true; }
  bool hasStopped() const { return Stopping; }

private:
  struct alignas(FalseSharingBytes) Counter {
    std::atomic<uint32_t> Value = 0;
  };

  void work(Server Serve, unsigned Thread, unsigned TeamSize);
  bool serve(Server Serve, TaskQueue &Queue, bool AsGuest);
  void attend(TaskQueue &Queue);
  bool await(TaskQueue &Queue, Schedule::Wait Wait);
  bool mustStop();
  const Schedule::Task *advance(TaskQueue &Queue);
  const Schedule::Task *steal(TaskQueue &Queue);

  const Schedule &Plan;
  /// The one after those of the schedule counts the bands that are folded.
  std::vector<Counter> Counters;
  std::vector<TaskQueue> Queues;
  std::atomic<bool> Stopping = false;
  alignas(FalseSharingBytes) std::atomic<unsigned> Unattended = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_EXECUTOR_DISPATCHER_H
