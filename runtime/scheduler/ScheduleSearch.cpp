//===- ScheduleSearch.cpp - The schedules that auto tries -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/ScheduleSearch.h"
#include "runtime/scheduler/Owners.h"
#include "runtime/scheduler/Pipeline.h"
#include <utility>

using namespace spwave::rt;

/// More threads than one must promise this speed-up, and one thread must find
/// this many chains for the average task.
static constexpr double MinSpeedUp = 1.2, MinChains = 1.5;

ScheduleSearch::ScheduleSearch(Graph G, const Machine &M, Nanoseconds Serial,
                               bool CanPack, std::optional<PartGraph> Parts,
                               std::optional<Reach> Written)
    : Rows(std::make_unique<Graph>(std::move(G))), Parts(std::move(Parts)),
      Written(std::move(Written)), CanPack(CanPack) {
  TotalWork = Rows->work();
  restart(M, Serial);
}

const ChunkGraph &ScheduleSearch::chunks() {
  return Chunks ? *Chunks : Chunks.emplace(cutChunks(*Rows, Best.Threads));
}

bool ScheduleSearch::suits(const Machine &M) const {
  return M.Threads == Target.Threads &&
         (M.Threads == 1 ||
          (M.Signal < 3 * Target.Signal && Target.Signal < 3 * M.Signal));
}

void ScheduleSearch::restart(const Machine &M, Nanoseconds Serial) {
  // The counter travels, and then the first few lines of the data.
  constexpr double Transfers = 3;
  double WorkPerNanosecond =
      static_cast<double>(TotalWork) / static_cast<double>(Serial + 1);
  Target = M;
  Best = {
      .Threads = M.threadsFor(Serial),
      .Latency = static_cast<uint64_t>(
          1 + Transfers * static_cast<double>(M.Signal) * WorkPerNanosecond)};
  Step = LaneStep = BestMakespan = 0;
  TriedLanes.clear();
  Exhausted = false;
}

std::optional<Schedule> ScheduleSearch::attempt(Recipe How,
                                                double LeastSpeedUp) {
  if (How.Threads == 1)
    How = {1, std::max(How.Chains, 2U), false, How.Grain};
  TaskPartition Tasks = partition(chunks(), How);
  // Threads that would mostly wait are left out.
  if (auto Useful = static_cast<unsigned>(2 * speedUp(chunks(), Tasks));
      Useful >= 2 && Useful < How.Threads) {
    How.Threads = Useful;
    Tasks = partition(chunks(), How);
  }
  double Chains = static_cast<double>(Tasks.Chains.size() - 1) /
                  static_cast<double>(Tasks.Tasks.size());
  bool Promising = How.Threads == 1 ? Chains >= MinChains
                                    : speedUp(chunks(), Tasks) >=
                                          std::max(MinSpeedUp, LeastSpeedUp);
  // Equal durations mean that the change has made no difference.
  if (!Promising || (Tasks.Makespan == BestMakespan && !How.IsPacked))
    return std::nullopt;
  Latest = How;
  LatestMakespan = Tasks.Makespan;
  return schedulePointToPoint(chunks(), Tasks);
}

/// Returns one that whole iterations are unlikely to beat, if there is any.
std::optional<Schedule> ScheduleSearch::attemptPipeline() {
  std::optional<PartGraph> Own = std::exchange(Parts, std::nullopt);
  if (!Own || Best.Threads == 1)
    return std::nullopt;
  auto [Plan, SpeedUp] =
      schedulePipeline(*Rows, *Own, Best.Threads, Best.Latency);
  constexpr double Efficiency = 0.85;
  double Bound = std::min<double>(
      Best.Threads, static_cast<double>(TotalWork) /
                        static_cast<double>(Rows->criticalWork()));
  if (SpeedUp < std::max(MinSpeedUp, Efficiency * Bound))
    return std::nullopt;
  Latest = Best;
  return std::move(Plan);
}

static constexpr unsigned HalvingStep = 5;

/// The recipe to try at \p Step, counted from zero. Nothing after the last.
/// \p Sequential says that most iterations wait for the one before.
static std::optional<Recipe> vary(Recipe How, unsigned Step, bool Sequential) {
  constexpr double Factor = 2;
  if (Step == (Sequential ? 0 : 2))
    How.Chains += 1;
  else if (Step == (Sequential ? 2 : 0))
    How.Homes = true;
  else if (Step == 1)
    How.Grain = Sequential ? 1 / Factor : Factor;
  else if (Step == 3)
    How.Grain = How.Grain != 1 ? How.Grain * How.Grain
                : Sequential   ? Factor
                               : 1 / Factor;
  else if (Step == 4)
    How.Chains += How.Chains > 1;
  else if (Step == HalvingStep)
    How.Threads = (How.Threads + 1) / 2;
  else
    return std::nullopt;
  return How;
}

std::optional<Schedule> ScheduleSearch::propose() {
  if (Written) {
    ++Step;
    Exhausted = true;
    Latest = Best;
    return Best.Threads > 1
               ? std::optional(scheduleOwners(*Written, Best.Threads))
               : std::nullopt;
  }
  if (Step++ == 0) {
    std::optional<Schedule> First = attemptPipeline();
    if (!First)
      First = attempt(Best);
    if (!First && std::exchange(Best.Threads, 1) > 1)
      First = attempt(Best);
    accept();
    Exhausted = !First;
    return First;
  }
  constexpr uint32_t LongChunk = 16;
  bool Sequential = chunks().iterations() / chunks().size() >= LongChunk;
  for (; std::optional<Recipe> How = vary(Best, Step - 2, Sequential); ++Step)
    if (std::optional<Schedule> Next =
            *How == Best ? std::nullopt : attempt(*How))
      return Next;
  Exhausted = true;
  return std::nullopt;
}

static constexpr unsigned LaneSteps = 3;

bool ScheduleSearch::hasMoreLanes() const {
  return CanPack && LaneStep < LaneSteps;
}

/// \p Ready is the schedule of \p How, or null.
std::optional<LaneSchedule> ScheduleSearch::attemptLanes(Recipe How,
                                                         const Schedule *Ready,
                                                         double LeastSpeedUp) {
  Latest = How;
  std::optional<Schedule> Base = How.Threads == 1
                                     ? scheduleSerially(Rows->size())
                                 : Ready ? Ready->copy()
                                         : attempt(How, LeastSpeedUp);
  if (!Base)
    return std::nullopt;
  if (Base->Size == Rows->size())
    Base->dropLastIteration();
  return orderForLanes(std::move(*Base), *Rows);
}

/// Long tasks come first, since they have wide levels and share few cache
/// lines.
static Recipe varyLanes(Recipe How, unsigned Step, bool IsLosing) {
  constexpr double Coarse = 4;
  How.IsPacked = true;
  if (Step == 0) {
    How.Grain *= Coarse;
    How.Homes = true;
  } else if (Step == (IsLosing ? 1 : 2)) {
    How.Threads = IsLosing ? 1 : (How.Threads + 1) / 2;
  } else if (How.Grain >= Coarse) {
    How.Grain /= Coarse;
  }
  return How.Threads <= 1 ? Recipe{.Threads = 1, .IsPacked = true} : How;
}

std::optional<LaneSchedule>
ScheduleSearch::proposeLanes(const Schedule *InPlace, bool IsLosing) {
  auto IsSparse = [](const LaneSchedule &S) {
    return S.Grouped < S.Plan.Size / 2;
  };
  while (hasMoreLanes()) {
    Recipe How = varyLanes(Best, LaneStep++, IsLosing), Same = Best;
    Same.IsPacked = true;
    if (std::ranges::count(TriedLanes, How))
      continue;
    TriedLanes.push_back(How);
    // Longer tasks must still keep the threads busy.
    double LeastSpeedUp = How.Grain > Best.Grain ? 0.75 * How.Threads : 0;
    std::optional<LaneSchedule> Next =
        attemptLanes(How, How == Same ? InPlace : nullptr, LeastSpeedUp);
    // A task that is one chain has nothing to put side by side.
    if (Next && IsSparse(*Next) && How.Threads > 1 &&
        How.Chains < SPWAVE_LANES) {
      Recipe Plain = Latest;
      How.Chains = SPWAVE_LANES;
      std::optional<LaneSchedule> Wider =
          attemptLanes(How, nullptr, LeastSpeedUp);
      if (Wider && !IsSparse(*Wider))
        return Wider;
      Latest = Plain;
    }
    if (Next && (How.Threads > 1 || !IsSparse(*Next)))
      return Next;
  }
  return std::nullopt;
}

void ScheduleSearch::accept() {
  // If half the threads are better, a quarter may be too.
  if (Step > 1 && Latest.Threads < Best.Threads && Latest.Threads > 1)
    Step = std::min(Step, HalvingStep + 1);
  Best = Latest;
  BestMakespan = LatestMakespan;
  // No small change will let a schedule in place catch up.
  Exhausted |= Best.IsPacked;
}

void ScheduleSearch::shrink() {
  if (!hasMoreLanes())
    Rows.reset();
  if (Chunks && Chunks->bytes() > Chunks->iterations() * sizeof(uint32_t))
    Chunks.reset();
}
