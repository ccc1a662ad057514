//===- ListScheduler.cpp - Greedy growth of tasks -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/ListScheduler.h"
#include "runtime/os/Host.h"
#include "runtime/scheduler/IndexSet.h"
#include <cassert>
#include <queue>

using namespace spwave::rt;

/// How often the scheduler asks whether it has been interrupted.
static constexpr size_t TasksPerCheck = 64;

namespace {

class Simulation {
public:
  Simulation(const ChunkGraph &Chunks, unsigned Threads, TaskShape Shape);
  TaskPartition run() &&;

private:
  static constexpr uint32_t None = IndexSet::None;

  /// What a chunk still waits for.
  struct Wait {
    uint32_t Unmet; ///< Predecessors that are in no chain yet.
    /// The latest chain with a predecessor.
    uint32_t Latest = None;
    /// Of the other such chains, the last to be seen by that one's thread.
    uint32_t Foreign = None;
  };
  struct Chain {
    unsigned Thread;
    uint64_t SeenAt = UINT64_MAX; ///< When other threads see that it is done.
  };
  struct ThreadState {
    uint64_t FreeAt = 0;
    uint32_t LastTask = None;
  };
  using Event = std::pair<uint64_t, uint32_t>;

  uint64_t seenAt(uint32_t Index) const {
    return Index == None ? 0 : Chains[Index].SeenAt;
  }
  void publish();
  void growTask(unsigned Thread);
  uint64_t growChain(unsigned Thread);
  uint32_t takeReady(unsigned Thread, uint32_t Previous);
  void release(uint32_t Chunk, unsigned Thread);

  const ChunkGraph &Chunks;
  TaskShape Shape;
  std::vector<ThreadState> Threads;
  std::vector<Wait> Waits;
  std::vector<Chain> Chains;
  uint64_t Now = 0;

  /// Chunks that the growing chain may take. Between tasks, those that any may.
  IndexSet Ready;
  /// The chunks that the growing chain has added to Ready.
  std::vector<uint32_t> Released;
  /// For each task, chunks that have their predecessors but must wait for it.
  std::vector<std::vector<uint32_t>> HeldBack;
  /// When the tasks that are under way will be seen to be done.
  std::priority_queue<Event, std::vector<Event>, std::greater<>> Unseen;

  TaskPartition Result;
};

} // namespace

Simulation::Simulation(const ChunkGraph &Chunks, unsigned Threads,
                       TaskShape Shape)
    : Chunks(Chunks), Shape(Shape), Threads(Threads), Ready(Chunks.size()) {
  Result.TaskOf.assign(Chunks.size(), None);
  Result.Chunks.reserve(Chunks.size());
  Waits.reserve(Chunks.size());
  for (uint32_t Count : Chunks.numPredecessors()) {
    if (Count == 0)
      Ready.insert(Waits.size());
    Waits.push_back({Count});
  }
}

/// \p Previous is the chain's latest chunk, or None.
inline uint32_t Simulation::takeReady(unsigned Thread, uint32_t Previous) {
  uint32_t Chunk = Previous + 1;
  if (Previous == None || !Ready.contains(Chunk)) {
    auto HomeOf = [&](uint64_t T) {
      return Chunks.size() * T / Threads.size();
    };
    Chunk = Shape.Homes ? Ready.lowestFrom(HomeOf(Thread)) : None;
    if (Chunk >= HomeOf(Thread + 1))
      Chunk = Ready.lowestFrom(0);
  }
  if (Chunk != None)
    Ready.erase(Chunk);
  return Chunk;
}

/// Notes that the growing chain has taken a predecessor of \p Chunk.
inline void Simulation::release(uint32_t Chunk, unsigned Thread) {
  uint32_t Growing = Chains.size() - 1;
  Wait &W = Waits[Chunk];
  if (uint32_t Before = std::exchange(W.Latest, Growing);
      Before < Growing && seenAt(Before) > std::max(Now, seenAt(W.Foreign)) &&
      (Chains[Before].Thread != Thread || seenAt(Before) == UINT64_MAX))
    W.Foreign = Before;
  if (--W.Unmet != 0)
    return;
  if (seenAt(W.Foreign) <= Now)
    Ready.insert(Chunk);
  Released.push_back(Chunk);
}

uint64_t Simulation::growChain(unsigned Thread) {
  uint32_t Chunk = takeReady(Thread, None);
  if (Chunk == None)
    return 0;
  Chains.push_back({Thread});
  uint64_t Work = 0;
  do {
    Result.TaskOf[Chunk] = Result.Tasks.size();
    Result.Chunks.push_back(Chunk);
    Work += Chunks.work(Chunk);
    for (uint32_t Next : Chunks.successors(Chunk))
      release(Next, Thread);
  } while (Work < Shape.Quota && (Chunk = takeReady(Thread, Chunk)) != None);
  Result.Chains.push_back(Result.Chunks.size());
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
  for (uint32_t Chunk : Own)
    if (uint32_t Other = Waits[Chunk].Foreign;
        Result.TaskOf[Chunk] == None &&
        (seenAt(Other) <= Now || Chains[Other].Thread == Thread))
      Ready.insert(Chunk);

  auto First = static_cast<uint32_t>(Chains.size());
  uint64_t Work = 0;
  for (unsigned Count = 0; Count < Shape.Chains; ++Count)
    Work += growChain(Thread);
  for (uint32_t Chunk : Own)
    Ready.erase(Chunk);
  if (Work == 0) {
    assert(!Unseen.empty() && "the graph has a cycle");
    State.FreeAt = Unseen.top().first;
    return;
  }

  State = {Now + Shape.taskOverhead() + Work,
           static_cast<uint32_t>(Result.Tasks.size())};
  for (Chain &S : std::span(Chains).subspan(First))
    S.SeenAt = State.FreeAt + Shape.Latency;
  Unseen.emplace(State.FreeAt + Shape.Latency, State.LastTask);
  Result.Tasks.push_back({Thread, First, static_cast<uint32_t>(Chains.size())});
  Result.Makespan = std::max(Result.Makespan, State.FreeAt);
}

void Simulation::publish() {
  for (; !Unseen.empty() && Unseen.top().first <= Now; Unseen.pop())
    for (uint32_t Chunk : std::exchange(HeldBack[Unseen.top().second], {})) {
      if (Result.TaskOf[Chunk] != None)
        continue;
      if (uint32_t Other = Waits[Chunk].Foreign; seenAt(Other) <= Now) {
        Ready.insert(Chunk);
      } else {
        // Hand it to the task that it still waits for.
        HeldBack[Result.TaskOf[Result.chunksOfChain(Other).front()]].push_back(
            Chunk);
        Waits[Chunk].Foreign = None;
      }
    }
}

TaskPartition Simulation::run() && {
  while (Result.Chunks.size() < Chunks.size()) {
    auto First = std::ranges::min_element(Threads, {}, &ThreadState::FreeAt);
    if (Result.Tasks.size() % TasksPerCheck == 0)
      checkInterrupt();
    Now = First->FreeAt;
    publish();
    growTask(First - Threads.begin());
  }
  return std::move(Result);
}

TaskPartition spwave::rt::growTasks(const ChunkGraph &Chunks, unsigned Threads,
                                    TaskShape Shape) {
  return Simulation(Chunks, Threads, Shape).run();
}
