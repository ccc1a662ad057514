//===- PointToPoint.cpp - Schedules with point-to-point waits -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Host.h"
#include "runtime/scheduler/Scheduler.h"
#include <cassert>
#include <numeric>

using namespace spwave::rt;

/// For each task, the tasks of other threads that it depends on, latest first.
static std::vector<std::vector<uint32_t>>
findNeeds(const ChunkGraph &Chunks, const TaskPartition &Partition,
          unsigned Threads) {
  const std::vector<TaskPartition::Task> &Tasks = Partition.Tasks;
  // A thread that has waited for a task once need not do so again.
  std::vector<uint32_t> FirstUser(Tasks.size() * Threads, UINT32_MAX);
  parallelFor(Tasks.size(), [&](size_t Task) {
    std::vector<uint32_t> First(Threads, UINT32_MAX);
    for (uint32_t Chunk : Partition.chunksOfTask(Task))
      for (uint32_t Next : Chunks.successors(Chunk)) {
        uint32_t User = Partition.TaskOf[Next];
        uint32_t &Known = First[Tasks[User].Thread];
        Known = std::min(Known, User);
      }
    std::ranges::copy(First, &FirstUser[Task * Threads]);
  });

  std::vector<std::vector<uint32_t>> Needs(Tasks.size());
  for (size_t Task = Tasks.size(); Task-- != 0;)
    for (unsigned Thread = 0; Thread < Threads; ++Thread)
      if (uint32_t User = FirstUser[Task * Threads + Thread];
          User != UINT32_MAX && Thread != Tasks[Task].Thread)
        Needs[User].push_back(Task);
  return Needs;
}

/// Adds the tasks and their waits, and returns where each starts in the order.
static std::vector<uint32_t> addTasks(Schedule &Result,
                                      const ChunkGraph &Chunks,
                                      const TaskPartition &Partition) {
  unsigned Threads = Result.threads();
  std::vector<std::vector<uint32_t>> Needs =
      findNeeds(Chunks, Partition, Threads);
  // A task's clock says how many tasks of each thread are done when it is.
  std::vector<uint32_t> Clocks(Needs.size() * Threads);
  auto Clock = [&](size_t Task) {
    return std::span(Clocks).subspan(Task * Threads, Threads);
  };

  std::vector<uint32_t> Starts = {0}, Latest(Threads);
  for (uint32_t Task = 0; Task < Needs.size(); ++Task) {
    unsigned Thread = Partition.Tasks[Task].Thread;
    std::vector<Schedule::Task> &Own = Result.TasksByThread[Thread];
    std::span<uint32_t> Known = Clock(Task);
    if (!Own.empty())
      std::ranges::copy(Clock(Latest[Thread]), Known.begin());
    Latest[Thread] = Task;

    uint32_t WaitBegin = Result.Waits.size();
    // Later tasks come first, since only they can imply earlier ones.
    for (uint32_t Other : Needs[Task]) {
      assert(Other < Task && "waiting for a later task could deadlock");
      unsigned Counter = Partition.Tasks[Other].Thread;
      std::span<uint32_t> Implied = Clock(Other);
      if (Known[Counter] >= Implied[Counter])
        continue;
      Result.Waits.push_back({Counter, Implied[Counter]});
      std::ranges::transform(Known, Implied, Known.begin(), std::ranges::max);
    }

    uint32_t End = Starts.back();
    for (uint32_t Chunk : Partition.chunksOfTask(Task))
      End += Chunks.end(Chunk) - Chunks.begin(Chunk);
    Own.push_back({Starts.back(), End, WaitBegin,
                   static_cast<uint32_t>(Result.Waits.size()), Thread});
    Known[Thread] = Own.size();
    Starts.push_back(End);
  }
  return Starts;
}

static void listIterations(const ChunkGraph &Chunks,
                           const TaskPartition &Partition, uint32_t Task,
                           uint32_t *Order) {
  struct Cursor {
    std::span<const uint32_t> Rest;
    uint32_t Next = 0, End = 0; ///< What is left of the current chunk.
  };
  std::vector<Cursor> Cursors;
  const TaskPartition::Task &Own = Partition.Tasks[Task];
  for (uint32_t Chain = Own.FirstChain; Chain < Own.EndChain; ++Chain)
    Cursors.push_back({Partition.chunksOfChain(Chain)});

  while (Cursors.size() > 1) {
    uint32_t Turns = UINT32_MAX;
    for (Cursor &C : Cursors) {
      if (C.Next == C.End)
        C = {C.Rest.subspan(1), Chunks.begin(C.Rest[0]), Chunks.end(C.Rest[0])};
      Turns = std::min(Turns, C.End - C.Next);
    }
    for (; Turns != 0; --Turns)
      for (Cursor &C : Cursors)
        *Order++ = C.Next++;
    std::erase_if(Cursors, [](const Cursor &C) {
      return C.Next == C.End && C.Rest.empty();
    });
  }

  auto List = [&](uint32_t Begin, uint32_t End) {
    std::iota(Order, Order + (End - Begin), Begin);
    Order += End - Begin;
  };
  for (const Cursor &Last : Cursors) {
    List(Last.Next, Last.End);
    for (uint32_t Chunk : Last.Rest)
      List(Chunks.begin(Chunk), Chunks.end(Chunk));
  }
}

Schedule spwave::rt::schedulePointToPoint(const ChunkGraph &Chunks,
                                          const TaskPartition &Partition) {
  unsigned Highest =
      std::ranges::max(Partition.Tasks, {}, &TaskPartition::Task::Thread)
          .Thread;
  Schedule Result(Chunks.iterations(), Highest + 1);
  std::vector<uint32_t> Starts = addTasks(Result, Chunks, Partition);
  assert(Starts.back() == Result.Size && "an iteration is in no task or two");

  parallelFor(Partition.Tasks.size(), [&](size_t Task) {
    listIterations(Chunks, Partition, Task, &Result.Order[Starts[Task]]);
  });
  return Result;
}
