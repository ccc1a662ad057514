//===- PointToPoint.cpp - Tasks that wait only for what they need ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/PointToPoint.h"
#include "runtime/Team.h"
#include <numeric>

using namespace spwave::rt;

namespace {
/// Numbered slots with room for a fixed number of iterations each.
class Slots {
public:
  Slots(uint32_t Count, unsigned Capacity)
      : Capacity(Capacity), Load(Count + 1), Skip(Count + 1) {
    std::iota(Skip.begin(), Skip.end(), 0);
  }

  /// Takes a place in the first slot from \p Slot on that has one.
  uint32_t claim(uint32_t Slot) {
    while (Skip[Slot] != Slot)
      Slot = Skip[Slot] = Skip[Skip[Slot]];
    if (++Load[Slot] == Capacity)
      Skip[Slot] = Slot + 1;
    return Slot;
  }

  /// For each slot, how many places have been taken in those before it.
  std::vector<uint32_t> starts() && {
    std::exclusive_scan(Load.begin(), Load.end(), Load.begin(), 0U);
    return std::move(Load);
  }

private:
  unsigned Capacity;
  std::vector<uint32_t> Load;
  std::vector<uint32_t> Skip; ///< Leads past full slots.
};

class Builder {
public:
  Builder(const Graph &G, const RunGraph &Runs, const TaskPartition &Partition,
          unsigned Threads)
      : G(G), Runs(Runs), Partition(Partition), Result(G.size(), Threads),
        Position(Runs.size()) {}

  Schedule build(unsigned Lanes) &&;

private:
  void addTasks();
  void addWaits(uint32_t Task);
  void orderIterations(uint32_t Task, unsigned Lanes);

  /// For each thread, how many of its tasks are known to be done when \p Task
  /// is: a vector clock.
  std::span<uint32_t> clock(uint32_t Task) {
    return std::span(Clocks).subspan(size_t{Task} * Result.threads(),
                                     Result.threads());
  }

  const Graph &G;
  const RunGraph &Runs;
  const TaskPartition &Partition;
  Schedule Result;
  /// For each run, where it would start in Result.Order with one lane.
  std::vector<uint32_t> Position;
  std::vector<uint32_t> Clocks;
};
} // namespace

void Builder::addWaits(uint32_t Task) {
  std::vector<uint32_t> Needed;
  for (uint32_t Run : Partition.runs(Task))
    for (uint32_t Before : Runs.predecessors(Run))
      if (uint32_t Other = Partition.TaskOf[Before];
          Partition.Tasks[Other].Thread != Partition.Tasks[Task].Thread &&
          (Needed.empty() || Needed.back() != Other))
        Needed.push_back(Other);

  // Later tasks come first, since only they can imply earlier ones.
  std::ranges::sort(Needed, std::greater());
  std::span<uint32_t> Known = clock(Task);
  for (uint32_t Other : Needed) {
    unsigned Thread = Partition.Tasks[Other].Thread;
    std::span<uint32_t> Implied = clock(Other);
    if (Known[Thread] >= Implied[Thread])
      continue;
    Result.Waits.push_back({Thread, Implied[Thread]});
    std::ranges::transform(Known, Implied, Known.begin(), std::ranges::max);
  }
}

void Builder::addTasks() {
  Clocks.resize(Partition.Tasks.size() * Result.threads());
  std::vector<uint32_t> Latest(Result.threads());
  uint32_t End = 0;
  for (uint32_t Task = 0; Task < Partition.Tasks.size(); ++Task) {
    uint32_t Begin = End;
    for (uint32_t Run : Partition.runs(Task)) {
      Position[Run] = End;
      End += Runs.end(Run) - Runs.begin(Run);
    }
    unsigned Thread = Partition.Tasks[Task].Thread;
    std::vector<Schedule::Task> &Tasks = Result.TasksByThread[Thread];
    if (!Tasks.empty())
      std::ranges::copy(clock(Latest[Thread]), clock(Task).begin());
    Latest[Thread] = Task;

    uint32_t WaitBegin = Result.Waits.size();
    addWaits(Task);
    uint32_t WaitEnd = Result.Waits.size();
    Tasks.push_back({Begin, End, WaitBegin, WaitEnd, Thread});
    clock(Task)[Thread] = Tasks.size();
  }
}

/// Puts each iteration of a task in the first slot that has room and follows
/// the slots of its predecessors, then lists the iterations slot by slot.
void Builder::orderIterations(uint32_t Task, unsigned Lanes) {
  std::span<const uint32_t> Own = Partition.runs(Task);
  uint32_t First = Runs.begin(Own.front()), Last = Runs.end(Own.back()) - 1;
  uint32_t Start = Position[Own.front()];
  auto Local = [&](uint32_t Run, uint32_t I) {
    return Position[Run] - Start + (I - Runs.begin(Run));
  };
  auto ForEachIteration = [&](auto Visit) {
    uint32_t Index = 0;
    for (uint32_t Run : Own)
      for (uint32_t I = Runs.begin(Run); I < Runs.end(Run); ++I)
        Visit(I, Index++);
  };
  uint32_t *Order = &Result.Order[Start];
  if (Lanes == 1)
    return ForEachIteration([&](uint32_t I, uint32_t K) { Order[K] = I; });

  std::vector<uint32_t> SlotOf(Local(Own.back(), Last) + 1);
  auto Find = [&](uint32_t I) -> uint32_t * {
    if (I < First || I > Last || Partition.TaskOf[Runs.runOf(I)] != Task)
      return nullptr;
    return &SlotOf[Local(Runs.runOf(I), I)];
  };
  Slots Table(SlotOf.size(), Lanes);
  ForEachIteration([&](uint32_t I, uint32_t) {
    G.numberAfterPredecessors(
        I, Find, [&](uint32_t Earliest) { return Table.claim(Earliest); });
  });
  std::vector<uint32_t> Cursor = std::move(Table).starts();
  ForEachIteration(
      [&](uint32_t I, uint32_t K) { Order[Cursor[SlotOf[K]]++] = I; });
}

Schedule Builder::build(unsigned Lanes) && {
  addTasks();
  parallelFor(Partition.Tasks.size(),
              [&](size_t Task) { orderIterations(Task, Lanes); });
  return std::move(Result);
}

Schedule spwave::rt::schedulePointToPoint(const Graph &G, const RunGraph &Runs,
                                          const TaskPartition &Partition,
                                          unsigned Lanes) {
  unsigned Threads =
      std::ranges::max(Partition.Tasks, {}, &TaskPartition::Task::Thread)
          .Thread +
      1;
  return Builder(G, Runs, Partition, Threads).build(Lanes);
}
