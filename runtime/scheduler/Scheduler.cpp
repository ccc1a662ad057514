//===- Scheduler.cpp - Chooses and builds schedules -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/Scheduler.h"
#include "runtime/scheduler/LevelSets.h"
#include "runtime/scheduler/PointToPoint.h"
#include "runtime/scheduler/Scramble.h"

#include <cmath>

using namespace spwave::rt;

/// Bounds on the work of a strand: from a few signals' latency to where their
/// cost no longer shows.
static constexpr uint64_t MinQuota = 512, MaxQuota = 65536;
/// Tasks are not made smaller once threads are busy this much of the time.
static constexpr double GoodEfficiency = 0.92;
/// More threads than one must promise this speed-up, and one thread must find
/// this many strands for the average task.
static constexpr double MinSpeedUp = 1.2, MinStrands = 1.5;

static uint64_t quotaFor(double Wavefront, unsigned Strands) {
  return std::clamp(static_cast<uint64_t>(Wavefront / Strands), MinQuota,
                    MaxQuota);
}

/// The work that a typical iteration's longest link spans, from a sample. On a
/// grid it is a line or a plane, and about as much as can be under way at once.
static double bandWork(const Graph &G) {
  constexpr size_t Samples = 8;
  std::vector<double> Bands;
  for (size_t Sample = 0; Sample < Samples; ++Sample) {
    size_t Taken = 0;
    G.forEachStretch(G.numBlocks() * Sample / Samples, [&](const Stretch &S) {
      if (++Taken > Graph::BlockSize / Samples)
        return;
      int32_t Longest = 0;
      S.forEachLink([&](int32_t Low, int32_t High) {
        Longest = std::max({Longest, -Low, High});
      });
      Bands.push_back(Longest ? Longest * (S.Work + 1.0) : HUGE_VAL);
    });
  }
  auto Median = Bands.begin() + std::ssize(Bands) / 2;
  std::ranges::nth_element(Bands, Median);
  return std::min<double>(*Median, UINT32_MAX);
}

RunGraph spwave::rt::cutRuns(const Graph &G, unsigned Threads) {
  // Short runs cost little, and leave room for strands and for smaller tasks.
  unsigned Strands = 6 * Threads;
  RunGraph Runs(G, quotaFor(bandWork(G), Strands));

  // A few long links say nothing of a wavefront, and then the graph knows best.
  uint64_t Quota = quotaFor(Runs.wavefrontWork(), 2 * Threads), Excess = 0;
  for (uint32_t Run = 0; Run < Runs.size(); ++Run)
    if (Runs.work(Run) > Quota && Runs.end(Run) - Runs.begin(Run) > 1)
      Excess += Runs.work(Run);
  if (Excess > Runs.totalWork() / 4)
    return {G, static_cast<uint32_t>(quotaFor(Runs.wavefrontWork(), Strands))};
  return Runs;
}

static double speedUp(const RunGraph &Runs, const TaskPartition &Tasks) {
  return static_cast<double>(Runs.totalWork()) /
         static_cast<double>(Tasks.Makespan);
}

TaskPartition spwave::rt::partition(const RunGraph &Runs, unsigned Threads,
                                    Recipe How) {
  TaskShape Shape = {How.Strands,
                     quotaFor(Runs.wavefrontWork(), Threads * How.Strands),
                     How.Homes};
  TaskPartition Best = growTasks(Runs, Threads, Shape);
  // Halving is worth a try only while tasks take longer than signals do.
  while (Shape.Quota >= 4 * MinQuota &&
         speedUp(Runs, Best) < GoodEfficiency * Threads) {
    TaskPartition Finer = growTasks(Runs, Threads, Shape.scaled(0.5));
    if (Finer.Makespan >= Best.Makespan)
      break;
    Best = std::move(Finer);
    Shape = Shape.scaled(0.5);
  }
  if (How.Grain == 1)
    return Best;
  return growTasks(Runs, Threads, Shape.scaled(How.Grain));
}

Schedule spwave::rt::buildSchedule(const Graph &G, ScheduleSetting Setting,
                                   unsigned Threads) {
  if (Setting.Kind == Mode::LevelSet)
    return scheduleLevelSets(G, Threads);
  if (Setting.Kind == Mode::Scramble)
    return scheduleScrambled(G, Setting.Seed);
  RunGraph Runs = cutRuns(G, Threads);
  Recipe How = {.Strands = Threads == 1 ? 2U : 1U};
  return schedulePointToPoint(Runs, partition(Runs, Threads, How));
}

ScheduleSearch::ScheduleSearch(const Graph &G, unsigned Threads)
    : Runs(cutRuns(G, Threads)), Threads(Threads) {}

std::optional<Schedule> ScheduleSearch::attempt(Recipe How) {
  if (!Runs)
    return std::nullopt;
  TaskPartition Tasks = partition(*Runs, Threads, How);
  double Strands = static_cast<double>(Tasks.Strands.size() - 1) /
                   static_cast<double>(Tasks.Tasks.size());
  bool Promising = Threads == 1 ? Strands >= MinStrands
                                : speedUp(*Runs, Tasks) >= MinSpeedUp;
  // Equal durations mean that the change has made no difference.
  if (!Promising || Tasks.Makespan == BestMakespan)
    return std::nullopt;
  Latest = How;
  LatestMakespan = Tasks.Makespan;
  return schedulePointToPoint(*Runs, Tasks);
}

/// The recipe to try at \p Step, counted from zero. Nothing after the last.
/// \p Chains says that most iterations wait for the one before.
static std::optional<Recipe> vary(Recipe How, unsigned Step, bool Chains) {
  constexpr double Factor = 2;
  if (Step == (Chains ? 0 : 2))
    How.Strands += 1;
  else if (Step == (Chains ? 2 : 0))
    How.Homes = true;
  else if (Step == 1)
    How.Grain = Chains ? 1 / Factor : Factor;
  else if (Step == 3)
    How.Grain = How.Grain != 1 ? How.Grain * How.Grain
                : Chains       ? Factor
                               : 1 / Factor;
  else if (Step == 4)
    How.Strands += How.Strands > 1;
  else
    return std::nullopt;
  return How;
}

std::optional<Schedule> ScheduleSearch::propose() {
  if (Step++ == 0) {
    std::optional<Schedule> First = Threads > 1 ? attempt({}) : std::nullopt;
    if (!First) {
      Threads = 1;
      First = attempt({.Strands = 2});
    }
    accept();
    return First;
  }
  constexpr uint32_t LongRun = 16;
  bool Chains = Runs && Runs->iterations() / Runs->size() >= LongRun;
  for (; std::optional<Recipe> How = vary(Best, Step - 2, Chains); ++Step)
    if (std::optional<Schedule> Next =
            *How == Best ? std::nullopt : attempt(*How))
      return Next;
  return std::nullopt;
}

void ScheduleSearch::shrink() {
  if (Runs && Runs->bytes() > Runs->iterations() * sizeof(uint32_t))
    Runs.reset();
}
