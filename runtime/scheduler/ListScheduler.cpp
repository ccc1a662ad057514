//===- ListScheduler.cpp - Greedy growth of tasks -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/ListScheduler.h"
#include "runtime/os/Host.h"
#include "runtime/scheduler/IndexSet.h"

#include <queue>

using namespace spwave::rt;

/// What it costs to start a task, in units of work.
static constexpr uint64_t TaskOverhead = 200;
/// How long it takes other threads to see that a task has ended.
static constexpr uint64_t SignalLatency = 600;
/// How often the scheduler asks whether it has been interrupted.
static constexpr size_t TasksPerCheck = 64;

namespace {

class Simulation {
public:
  Simulation(const RunGraph &Runs, unsigned Threads, TaskShape Shape);
  TaskPartition run() &&;

private:
  static constexpr uint32_t None = IndexSet::None;

  /// What a run still waits for.
  struct Wait {
    uint32_t Unmet; ///< Predecessors that are in no strand yet.
    /// The latest strand with a predecessor.
    uint32_t Latest = None;
    /// Of the other such strands, the last to be seen by that one's thread.
    uint32_t Foreign = None;
  };
  struct Strand {
    unsigned Thread;
    uint64_t SeenAt = UINT64_MAX; ///< When other threads see that it is done.
  };
  struct ThreadState {
    uint64_t FreeAt = 0;
    uint32_t LastTask = None;
  };
  using Event = std::pair<uint64_t, uint32_t>;

  uint64_t seenAt(uint32_t Index) const {
    return Index == None ? 0 : Strands[Index].SeenAt;
  }
  void publish();
  void growTask(unsigned Thread);
  uint64_t growStrand(unsigned Thread);
  uint32_t takeReady(unsigned Thread, uint32_t Previous);
  void release(uint32_t Run, unsigned Thread);

  const RunGraph &Runs;
  TaskShape Shape;
  std::vector<ThreadState> Threads;
  std::vector<Wait> Waits;
  std::vector<Strand> Strands;
  uint64_t Now = 0;

  /// Runs that the growing strand may take. Between tasks, those that any may.
  IndexSet Ready;
  /// The runs that the growing strand has added to Ready.
  std::vector<uint32_t> Released;
  /// For each task, runs that have their predecessors but must wait for it.
  std::vector<std::vector<uint32_t>> HeldBack;
  /// When the tasks that are under way will be seen to be done.
  std::priority_queue<Event, std::vector<Event>, std::greater<>> Unseen;

  TaskPartition Result;
};

} // namespace

Simulation::Simulation(const RunGraph &Runs, unsigned Threads, TaskShape Shape)
    : Runs(Runs), Shape(Shape), Threads(Threads), Ready(Runs.size()) {
  Result.TaskOf.assign(Runs.size(), None);
  Result.Runs.reserve(Runs.size());
  Waits.reserve(Runs.size());
  for (uint32_t Count : Runs.numPredecessors()) {
    if (Count == 0)
      Ready.insert(Waits.size());
    Waits.push_back({Count});
  }
}

/// \p Previous is the strand's latest run, or None.
inline uint32_t Simulation::takeReady(unsigned Thread, uint32_t Previous) {
  uint32_t Run = Previous + 1;
  if (Previous == None || !Ready.contains(Run)) {
    auto HomeOf = [&](uint64_t T) { return Runs.size() * T / Threads.size(); };
    Run = Shape.Homes ? Ready.lowestFrom(HomeOf(Thread)) : None;
    if (Run >= HomeOf(Thread + 1))
      Run = Ready.lowestFrom(0);
  }
  if (Run != None)
    Ready.erase(Run);
  return Run;
}

/// Notes that the growing strand has taken a predecessor of \p Run.
inline void Simulation::release(uint32_t Run, unsigned Thread) {
  uint32_t Growing = Strands.size() - 1;
  Wait &W = Waits[Run];
  if (uint32_t Before = std::exchange(W.Latest, Growing);
      Before < Growing && seenAt(Before) > std::max(Now, seenAt(W.Foreign)) &&
      (Strands[Before].Thread != Thread || seenAt(Before) == UINT64_MAX))
    W.Foreign = Before;
  if (--W.Unmet != 0)
    return;
  if (seenAt(W.Foreign) <= Now)
    Ready.insert(Run);
  Released.push_back(Run);
}

uint64_t Simulation::growStrand(unsigned Thread) {
  uint32_t Run = takeReady(Thread, None);
  if (Run == None)
    return 0;
  Strands.push_back({Thread});
  uint64_t Work = 0;
  do {
    Result.TaskOf[Run] = Result.Tasks.size();
    Result.Runs.push_back(Run);
    Work += Runs.work(Run);
    for (uint32_t Next : Runs.successors(Run))
      release(Next, Thread);
  } while (Work < Shape.Quota && (Run = takeReady(Thread, Run)) != None);
  Result.Strands.push_back(Result.Runs.size());
  for (uint32_t Left : Released)
    if (Result.TaskOf[Left] == None) {
      Ready.erase(Left);
      HeldBack.back().push_back(Left);
    }
  Released.clear();
  return Work;
}

void Simulation::growTask(unsigned Thread) {
  ThreadState &State = Threads[Thread];
  HeldBack.resize(Result.Tasks.size() + 1);
  // A thread need not wait to see the end of its own task.
  std::span<const uint32_t> Own;
  if (State.LastTask != None)
    Own = HeldBack[State.LastTask];
  for (uint32_t Run : Own)
    if (uint32_t Other = Waits[Run].Foreign;
        Result.TaskOf[Run] == None &&
        (seenAt(Other) <= Now || Strands[Other].Thread == Thread))
      Ready.insert(Run);

  auto First = static_cast<uint32_t>(Strands.size());
  uint64_t Work = 0;
  for (unsigned Count = 0; Count < Shape.Strands; ++Count)
    Work += growStrand(Thread);
  for (uint32_t Run : Own)
    Ready.erase(Run);
  if (Work == 0) {
    State.FreeAt = Unseen.top().first;
    return;
  }

  State = {Now + TaskOverhead + Work,
           static_cast<uint32_t>(Result.Tasks.size())};
  for (Strand &S : std::span(Strands).subspan(First))
    S.SeenAt = State.FreeAt + SignalLatency;
  Unseen.emplace(State.FreeAt + SignalLatency, State.LastTask);
  Result.Tasks.push_back(
      {Thread, First, static_cast<uint32_t>(Strands.size())});
  Result.Makespan = std::max(Result.Makespan, State.FreeAt);
}

void Simulation::publish() {
  for (; !Unseen.empty() && Unseen.top().first <= Now; Unseen.pop())
    for (uint32_t Run : std::exchange(HeldBack[Unseen.top().second], {})) {
      if (Result.TaskOf[Run] != None)
        continue;
      if (uint32_t Other = Waits[Run].Foreign; seenAt(Other) <= Now) {
        Ready.insert(Run);
      } else {
        // Hand it to the task that it still waits for.
        HeldBack[Result.TaskOf[Result.runsOfStrand(Other).front()]].push_back(
            Run);
        Waits[Run].Foreign = None;
      }
    }
}

TaskPartition Simulation::run() && {
  while (Result.Runs.size() < Runs.size()) {
    auto First = std::ranges::min_element(Threads, {}, &ThreadState::FreeAt);
    if (Result.Tasks.size() % TasksPerCheck == 0)
      checkInterrupt();
    Now = First->FreeAt;
    publish();
    growTask(First - Threads.begin());
  }
  return std::move(Result);
}

TaskPartition spwave::rt::growTasks(const RunGraph &Runs, unsigned Threads,
                                    TaskShape Shape) {
  return Simulation(Runs, Threads, Shape).run();
}
