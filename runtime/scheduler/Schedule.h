//===- Schedule.h - Tasks, and what each waits for ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every kind of schedule has this one form, so that one executor serves them
/// all. A task waits until some counters reach given values, runs its
/// iterations, and adds one to a counter. Point-to-point schedules have a
/// counter for each thread. A barrier is one counter that all threads share.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_SCHEDULE_H
#define SPWAVE_RUNTIME_SCHEDULER_SCHEDULE_H

#include "runtime/support/RangeSet.h"
#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace spwave::rt {

struct Schedule {
  enum Protocol : uint8_t {
    OwnCounters,
    SharedCounter,
    /// Tasks are independent. A thread that has run its own takes those of
    /// others, and a counter says how many of a thread's have been taken.
    Stealing,
  };
  struct Wait {
    uint32_t Counter, Value;
  };

  struct Task {
    uint32_t Begin, End;         ///< Positions in Order.
    uint32_t WaitBegin, WaitEnd; ///< Positions in Waits.
    uint32_t Counter;
    bool IsShared = false; ///< Another owner runs its iterations too.
  };

  /// Iterations that follow all tasks, and overlap. Each thread takes the next
  /// in turn, and they end in order. So an iteration can meet only as many
  /// others as there are other threads, and the nth uses counter n modulo
  /// threads(). Each part sets that to its own position plus one.
  struct Pipeline {
    struct Part {
      uint32_t Steps; ///< From its start to the next one's. Zero for the last.
      uint32_t WaitBegin, WaitEnd;
    };

    uint32_t size() const { return FirstPart.size() - 1; }

    uint32_t Begin = 0; ///< A position in Order.
    std::vector<uint32_t> FirstPart = {0};
    std::vector<Part> Parts = {};
    /// An iteration goes on only while the next is waiting for it. So a missing
    /// wait shows on every run, and needs no race.
    bool IsReluctant = false;
  };

  Schedule(uint32_t Size, unsigned Threads)
      : Size(Size), Order(std::make_unique_for_overwrite<uint32_t[]>(Size)),
        TasksByThread(Threads) {}

  unsigned threads() const { return TasksByThread.size(); }

  /// The same tasks and waits, with room for an order of \p NewSize.
  Schedule withRoomFor(uint32_t NewSize) const {
    Schedule Result(NewSize, threads());
    Result.Progress = Progress;
    Result.TasksByThread = TasksByThread;
    Result.Waits = Waits;
    return Result;
  }
  Schedule copy() const {
    Schedule Result = withRoomFor(Size);
    std::copy_n(Order.get(), Size, Result.Order.get());
    return Result;
  }

  /// Takes out the last iteration, which the original loop runs.
  void dropLastIteration() {
    uint32_t Position = --Size;
    while (Order[Position] != Size)
      --Position;
    std::copy(Order.get() + Position + 1, Order.get() + Size + 1,
              Order.get() + Position);
    for (std::vector<Task> &Tasks : TasksByThread)
      for (Task &T : Tasks) {
        T.Begin -= T.Begin > Position;
        T.End -= T.End > Position;
      }
  }

  size_t bytes() const {
    size_t Total = Size * sizeof(uint32_t) + Waits.size() * sizeof(Wait) +
                   Tail.Parts.size() * sizeof(Pipeline::Part) +
                   Tail.size() * sizeof(uint32_t);
    for (const std::vector<Task> &Tasks : TasksByThread)
      Total += Tasks.size() * sizeof(Task);
    return Total;
  }

  uint32_t Size;
  Protocol Progress = OwnCounters;
  /// Each iteration once, in an order that one thread could legally follow.
  std::unique_ptr<uint32_t[]> Order;
  std::vector<std::vector<Task>> TasksByThread;
  /// Counters are numbered below threads().
  std::vector<Wait> Waits;
  Pipeline Tail;
  /// Unless it is empty, the offsets that each thread owns of each written
  /// array. See Owners.h.
  std::vector<Range> Owned;
  /// If nonzero, each so many consecutive iterations are a *band*, and the
  /// threads take the bands in turn.
  uint32_t BandSize = 0;
  /// The number of level sets, if that is what the schedule consists of.
  uint32_t Levels = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_SCHEDULE_H
