//===- TaskGrowth.cpp - Grouping runs into tasks for threads --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/TaskGrowth.h"
#include <queue>
#include <utility>

using namespace spwave::rt;

/// What it costs to start a task, in units of work.
static constexpr uint64_t TaskOverhead = 200;
/// How long it takes other threads to see that a task has ended.
static constexpr uint64_t SignalLatency = 600;

namespace {
template <typename T>
using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<>>;

class Simulation {
public:
  Simulation(const RunGraph &Runs, unsigned Threads, uint64_t Quota);
  TaskPartition run() &&;

private:
  static constexpr uint32_t None = UINT32_MAX;

  struct ThreadState {
    uint64_t FreeAt = 0;
    /// Runs that this thread may start now, though others may not yet.
    MinHeap<uint32_t> Own;
  };

  void growTask(unsigned Thread, uint64_t Now);
  uint32_t takeReady(unsigned Thread);
  void release(uint32_t Run);
  void publishUpTo(uint64_t Now);
  void dropTaken(MinHeap<uint32_t> &Heap) const;

  const RunGraph &Runs;
  uint64_t Quota;
  std::vector<ThreadState> Threads;
  /// For each run, how many of its predecessors are in no task yet.
  std::vector<uint32_t> Unmet;
  /// Runs that any thread may start now. Like ThreadState::Own, it may still
  /// hold some that have been taken.
  MinHeap<uint32_t> Shared;
  /// A task is published once other threads can see that it has ended.
  std::vector<uint8_t> Published;
  MinHeap<std::pair<uint64_t, uint32_t>> Unpublished; ///< By time.
  std::vector<std::vector<uint32_t>> HeldBack;        ///< Runs, for each task.
  TaskPartition Result;
};
} // namespace

Simulation::Simulation(const RunGraph &Runs, unsigned Threads, uint64_t Quota)
    : Runs(Runs), Quota(Quota), Threads(Threads), Unmet(Runs.size()) {
  Result.TaskOf.assign(Runs.size(), None);
  Result.Runs.reserve(Runs.size());
  for (uint32_t Run = 0; Run < Runs.size(); ++Run) {
    Unmet[Run] = Runs.predecessors(Run).size();
    if (!Unmet[Run])
      Shared.push(Run);
  }
}

void Simulation::dropTaken(MinHeap<uint32_t> &Heap) const {
  while (!Heap.empty() && Result.TaskOf[Heap.top()] != None)
    Heap.pop();
}

uint32_t Simulation::takeReady(unsigned Thread) {
  MinHeap<uint32_t> &Own = Threads[Thread].Own;
  dropTaken(Own);
  dropTaken(Shared);
  bool PreferOwn = Shared.empty() || (!Own.empty() && Own.top() < Shared.top());
  MinHeap<uint32_t> &Best = PreferOwn ? Own : Shared;
  if (Best.empty())
    return None;
  uint32_t Run = Best.top();
  Best.pop();
  return Run;
}

/// Queues a run whose predecessors are all in tasks. It is queued again when
/// one of those that hold it back is published.
void Simulation::release(uint32_t Run) {
  uint32_t Oldest = None;
  bool OneThread = true;
  for (uint32_t Before : Runs.predecessors(Run)) {
    uint32_t Task = Result.TaskOf[Before];
    if (Published[Task])
      continue;
    OneThread &= Oldest == None ||
                 Result.Tasks[Task].Thread == Result.Tasks[Oldest].Thread;
    Oldest = std::min(Oldest, Task);
  }
  if (Oldest == None)
    return Shared.push(Run);
  if (OneThread)
    Threads[Result.Tasks[Oldest].Thread].Own.push(Run);
  HeldBack[Oldest].push_back(Run);
}

void Simulation::publishUpTo(uint64_t Now) {
  while (!Unpublished.empty() && Unpublished.top().first <= Now) {
    uint32_t Task = Unpublished.top().second;
    Unpublished.pop();
    Published[Task] = true;
    for (uint32_t Run : std::exchange(HeldBack[Task], {}))
      if (Result.TaskOf[Run] == None)
        release(Run);
  }
}

void Simulation::growTask(unsigned Thread, uint64_t Now) {
  uint32_t Run = takeReady(Thread);
  if (Run == None) {
    Threads[Thread].FreeAt = Unpublished.top().first;
    return;
  }
  uint32_t Task = Result.Tasks.size();
  uint32_t Begin = Result.Runs.size();
  Result.Tasks.push_back({Thread, Begin, Begin});
  Published.push_back(false);
  HeldBack.emplace_back();
  uint64_t Work = 0;
  do {
    Result.TaskOf[Run] = Task;
    Result.Runs.push_back(Run);
    Work += Runs.work(Run);
    for (uint32_t Next : Runs.successors(Run))
      if (--Unmet[Next] == 0)
        release(Next);
  } while (Work < Quota && (Run = takeReady(Thread)) != None);

  Result.Tasks.back().End = Result.Runs.size();
  std::sort(Result.Runs.begin() + Begin, Result.Runs.end());
  uint64_t End = Now + TaskOverhead + Work;
  Threads[Thread].FreeAt = End;
  Result.Makespan = std::max(Result.Makespan, End);
  Unpublished.emplace(End + SignalLatency, Task);
}

TaskPartition Simulation::run() && {
  while (Result.Runs.size() < Runs.size()) {
    auto First = std::ranges::min_element(Threads, {}, &ThreadState::FreeAt);
    publishUpTo(First->FreeAt);
    growTask(First - Threads.begin(), First->FreeAt);
  }
  return std::move(Result);
}

TaskPartition spwave::rt::growTasks(const RunGraph &Runs, unsigned Threads,
                                    uint64_t Quota) {
  return Simulation(Runs, Threads, Quota).run();
}
