//===- Pipeline.cpp - Subtrees apart, and the rest overlapped -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/Pipeline.h"
#include "runtime/graph/EliminationTree.h"
#include <map>
#include <numeric>
#include <queue>
#include <utility>

using namespace spwave::rt;

static constexpr uint32_t NoPosition = UINT32_MAX;

/// How many parts keep \p Threads busy in one iteration.
static uint64_t partsFor(unsigned Threads) { return uint64_t{8} * Threads; }

/// Moves the root of the heaviest subtree to the top again and again, and
/// returns the top that promises the shortest time (Geist and Ng, 1989).
static std::vector<uint32_t> chooseTop(const EliminationTree &Tree,
                                       const PartGraph &Parts, unsigned Threads,
                                       uint64_t Latency) {
  std::priority_queue<std::pair<uint64_t, uint32_t>> Subtrees;
  uint64_t Below = 0, Above = 0, Shortest = UINT64_MAX;
  for (uint32_t I = 0; I < Tree.size(); ++I)
    if (Tree.Parent[I] == EliminationTree::None) {
      Subtrees.emplace(Tree.Weight[I], I);
      Below += Tree.Weight[I];
    }
  std::vector<uint32_t> Top;
  size_t Best = 0;
  while (Above + Below / Threads < Shortest) {
    auto [Heaviest, Root] =
        Subtrees.empty() ? std::pair<uint64_t, uint32_t>() : Subtrees.top();
    // The threads' shares differ by a fraction of a subtree.
    if (uint64_t Time =
            Above + std::max(Heaviest, Below / Threads + Heaviest / 4);
        Time < Shortest) {
      Shortest = Time;
      Best = Top.size();
    }
    if (Subtrees.empty())
      break;
    Subtrees.pop();
    Top.push_back(Root);
    for (uint32_t Child = Tree.FirstChild[Root]; Child != EliminationTree::None;
         Child = Tree.NextSibling[Child])
      Subtrees.emplace(Tree.Weight[Child], Child);
    uint64_t Work = Tree.Work[Root],
             Count = Parts.Ends[Root + 1] - Parts.Ends[Root] - 1;
    Below -= Work;
    // Its data comes from other cores, and only one of its parts is sure to
    // wait.
    Above += std::max(Work * 9 / 8 / Threads, Work / Count) + 2 * Latency;
  }
  Top.resize(Best);
  std::ranges::sort(Top);
  return Top;
}

/// Makes tasks of the subtrees under \p Top, and returns the work of the
/// busiest thread.
static uint64_t dealSubtrees(const EliminationTree &Tree,
                             std::span<const uint32_t> Top, Schedule &Plan) {
  constexpr uint64_t TasksPerThread = 32;
  struct Batch {
    uint64_t Work = 0;
    uint32_t Begin = 0, End = 0;
  };
  std::vector<uint32_t> BatchOf(Tree.size());
  uint64_t Below = std::reduce(Tree.Work.begin(), Tree.Work.end(), uint64_t{0});
  for (uint32_t I : Top) {
    BatchOf[I] = NoPosition;
    Below -= Tree.Work[I];
  }
  // Small subtrees that lie together share a task.
  uint64_t Quota = Below / (TasksPerThread * Plan.threads()) + 1;
  std::vector<Batch> Batches(1);
  for (uint32_t I = Tree.size(), Open = 0; I--;) {
    uint32_t Parent = Tree.Parent[I];
    if (BatchOf[I] == NoPosition)
      continue;
    if (Parent != EliminationTree::None && BatchOf[Parent] != NoPosition) {
      BatchOf[I] = BatchOf[Parent];
    } else {
      if (Batches[Open].Work + Tree.Weight[I] > Quota) {
        Open = Batches.size();
        Batches.emplace_back();
      }
      Batches[BatchOf[I] = Open].Work += Tree.Weight[I];
    }
    ++Batches[BatchOf[I]].End;
  }
  for (Batch &Own : Batches)
    Own.End = Own.Begin =
        std::exchange(Plan.Tail.Begin, Plan.Tail.Begin + Own.End);
  for (uint32_t I = 0; I < Tree.size(); ++I)
    if (BatchOf[I] != NoPosition)
      Plan.Order[Batches[BatchOf[I]].End++] = I;

  std::ranges::sort(Batches, std::greater(), &Batch::Work);
  std::vector<uint64_t> Loads(Plan.threads());
  for (const Batch &Own : Batches) {
    auto Least = std::ranges::min_element(Loads);
    *Least += Own.Work;
    auto Thread = static_cast<uint32_t>(Least - Loads.begin());
    Plan.TasksByThread[Thread].push_back({Own.Begin, Own.End, 0, 0, Thread});
  }
  return std::ranges::max(Loads);
}

namespace {
/// Fills in the pipeline of a schedule, and simulates it.
class PipelineBuilder {
public:
  PipelineBuilder(const PartGraph &Fine, Schedule &Plan, uint64_t Latency);

  /// Appends \p Iteration, which has \p Work, in about so many \p Parts.
  void add(uint32_t Iteration, uint64_t Work, uint64_t Parts);
  uint64_t makespan() const { return EndTimes.empty() ? 0 : EndTimes.back(); }

private:
  void require(uint32_t Link);
  void endPart(uint32_t Steps, uint64_t Work);

  const PartGraph &Fine;
  Schedule &Plan;
  Schedule::Pipeline &Tail = Plan.Tail;
  uint64_t Latency, Now = 0;
  std::vector<uint32_t> PositionOf; ///< For each iteration in the pipeline.
  /// For each of their fine parts and ends, the value that says that it is
  /// done.
  std::vector<uint32_t> Signal;
  /// For each iteration, the nearby ones whose reads it overwrites.
  std::multimap<uint32_t, uint32_t> Readers;
  std::optional<Graph::Index> Overwrites;
  /// For each counter, what this iteration needs of it and has waited for.
  std::vector<uint32_t> Needed, Awaited;
  std::vector<uint64_t> EndTimes; ///< Of each part.
};
} // namespace

PipelineBuilder::PipelineBuilder(const PartGraph &Fine, Schedule &Plan,
                                 uint64_t Latency)
    : Fine(Fine), Plan(Plan), Latency(Latency),
      PositionOf(Plan.Size, NoPosition), Signal(Fine.Parts.size()),
      Needed(Plan.threads()), Awaited(Plan.threads()) {
  if (Fine.Overwrites)
    Overwrites.emplace(*Fine.Overwrites);
}

/// Tasks, and iterations that are further back, have ended before this one
/// begins.
void PipelineBuilder::require(uint32_t Link) {
  unsigned Threads = Plan.threads();
  if (Signal[Link] <=
      Tail.FirstPart[std::max(Tail.size() + 1, Threads) - Threads])
    return;
  uint32_t &Own = Needed[PositionOf[Fine.Parts[Link].Iteration] % Threads];
  Own = std::max(Own, Signal[Link]);
}

void PipelineBuilder::endPart(uint32_t Steps, uint64_t Work) {
  auto First = static_cast<uint32_t>(Plan.Waits.size());
  for (uint32_t Counter = 0; Counter < Needed.size(); ++Counter)
    if (Needed[Counter] > Awaited[Counter]) {
      Plan.Waits.push_back({Counter, Awaited[Counter] = Needed[Counter]});
      Now = std::max(Now, EndTimes[Needed[Counter] - 1] + Latency);
    }
  Tail.Parts.push_back(
      {Steps, First, static_cast<uint32_t>(Plan.Waits.size())});
  EndTimes.push_back(Now += Work + Latency / 4);
}

void PipelineBuilder::add(uint32_t Iteration, uint64_t Work, uint64_t Parts) {
  uint32_t Position = PositionOf[Iteration] = Tail.size();
  Plan.Order[Tail.Begin + Position] = Iteration;
  uint64_t PreviousEnd = makespan();
  Now = Position < Plan.threads()
            ? 0
            : EndTimes[Tail.FirstPart[Position + 1 - Plan.threads()] - 1];
  std::ranges::fill(Needed, 0);
  std::ranges::fill(Awaited, 0);
  for (auto [Next, Last] = Readers.equal_range(Iteration); Next != Last; ++Next)
    require(Fine.Ends[Next->second]);
  Readers.erase(Iteration);

  uint32_t End = Fine.Ends[Iteration], Next = Fine.Ends[Iteration + 1];
  uint64_t Total = 1, Taken = 0;
  for (uint32_t Number = End + 1; Number < Next; ++Number)
    Total += Fine.Parts[Number].Work;
  for (uint32_t Number = End + 1, Step = 0; Number < Next; ++Number) {
    for (uint32_t Link : Fine.linksOf(Number))
      require(Link);
    Signal[Number] = Tail.Parts.size() + 1;
    Taken += Fine.Parts[Number].Work;
    bool IsLast = Number + 1 == Next;
    if (!IsLast && Taken < Total / Parts)
      continue;
    uint32_t Following = Fine.Parts[Number + 1].FirstStep;
    endPart(IsLast ? 0 : Following - std::exchange(Step, Following),
            Work * std::exchange(Taken, 0) / Total);
  }
  EndTimes.back() = std::max(Now, PreviousEnd + Latency);
  Tail.FirstPart.push_back(Signal[End] = Tail.Parts.size());
  if (Overwrites)
    (*Overwrites)[Iteration].forEachSuccessor([&](int32_t Distance) {
      Readers.emplace(Iteration + Distance, Iteration);
    });
}

PipelinedSchedule spwave::rt::schedulePipeline(const Graph &G,
                                               const PartGraph &Parts,
                                               unsigned Threads,
                                               uint64_t Latency) {
  // The original loop runs the last iteration.
  EliminationTree Tree(G, G.size() - 1);
  Schedule Plan(G.size(), Threads);
  Plan.Progress = Schedule::Stealing;
  Plan.Order[Tree.size()] = Tree.size();
  std::vector<uint32_t> Top = chooseTop(Tree, Parts, Threads, Latency);
  uint64_t Time = dealSubtrees(Tree, Top, Plan);
  PipelineBuilder Builder(Parts, Plan, Latency);
  for (uint32_t I : Top)
    Builder.add(I, Tree.Work[I], partsFor(Threads));
  Time += Builder.makespan();
  return {std::move(Plan),
          static_cast<double>(G.work()) / static_cast<double>(Time + 1)};
}

Schedule spwave::rt::scheduleFinestPipeline(const PartGraph &Parts,
                                            unsigned Threads) {
  Schedule Plan(Parts.Ends.size() - 1, Threads);
  Plan.Progress = Schedule::Stealing;
  Plan.Order[Plan.Size - 1] = Plan.Size - 1;
  PipelineBuilder Builder(Parts, Plan, 0);
  for (uint32_t I = 0; I + 1 < Plan.Size; ++I)
    Builder.add(I, 0, UINT64_MAX);
  return Plan;
}
