//===- Scheduler.cpp - Chooses and builds schedules -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/Scheduler.h"
#include <cmath>
#include <utility>

using namespace spwave::rt;

/// Chunks need not be shorter than the first. Tasks longer than the second gain
/// nothing, unless signals are slow.
static constexpr uint64_t MinQuota = 512, MaxQuota = 65536;
/// Tasks are not made smaller once threads are busy this much of the time.
static constexpr double GoodEfficiency = 0.92;
/// More threads than one must promise this speed-up, and one thread must find
/// this many chains for the average task.
static constexpr double MinSpeedUp = 1.2, MinChains = 1.5;

static uint64_t quotaFor(double Wavefront, unsigned Chains,
                         uint64_t Least = MinQuota) {
  return std::max(std::min(static_cast<uint64_t>(Wavefront / Chains), MaxQuota),
                  Least);
}

/// The work that a typical iteration's longest edge spans, from a sample. On a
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
      S.forEachEdge([&](int32_t Low, int32_t High) {
        Longest = std::max({Longest, -Low, High});
      });
      Bands.push_back(Longest ? Longest * (S.Work + 1.0) : HUGE_VAL);
    });
  }
  auto Median = Bands.begin() + std::ssize(Bands) / 2;
  std::ranges::nth_element(Bands, Median);
  return std::min<double>(*Median, UINT32_MAX);
}

ChunkGraph spwave::rt::cutChunks(const Graph &G, unsigned Threads) {
  // Short chunks cost little, and leave room for chains and for smaller tasks.
  unsigned Chains = 6 * Threads;
  ChunkGraph Chunks(G, quotaFor(bandWork(G), Chains));

  // A few long edges say nothing of a wavefront, and then the graph knows best.
  uint64_t Quota = quotaFor(Chunks.wavefrontWork(), 2 * Threads), Excess = 0;
  for (uint32_t Chunk = 0; Chunk < Chunks.size(); ++Chunk)
    if (Chunks.work(Chunk) > Quota &&
        Chunks.end(Chunk) - Chunks.begin(Chunk) > 1)
      Excess += Chunks.work(Chunk);
  if (Excess > Chunks.totalWork() / 4)
    return {G, static_cast<uint32_t>(quotaFor(Chunks.wavefrontWork(), Chains))};
  return Chunks;
}

static double speedUp(const ChunkGraph &Chunks, const TaskPartition &Tasks) {
  return static_cast<double>(Chunks.totalWork()) /
         static_cast<double>(Tasks.Makespan);
}

TaskPartition spwave::rt::partition(const ChunkGraph &Chunks, Recipe How) {
  unsigned Threads = How.Threads;
  TaskShape Shape = {
      How.Chains,
      quotaFor(Chunks.wavefrontWork(), Threads * How.Chains, How.Latency),
      How.Homes, How.Latency};
  TaskPartition Best = growTasks(Chunks, Threads, Shape);
  // Halving is worth a try only while tasks take longer than signals do.
  while (Shape.Quota >= 4 * How.Latency &&
         speedUp(Chunks, Best) < GoodEfficiency * Threads) {
    TaskPartition Finer = growTasks(Chunks, Threads, Shape.scaled(0.5));
    if (Finer.Makespan >= Best.Makespan)
      break;
    Best = std::move(Finer);
    Shape = Shape.scaled(0.5);
  }
  if (How.Grain == 1)
    return Best;
  return growTasks(Chunks, Threads, Shape.scaled(How.Grain));
}

Schedule spwave::rt::buildSchedule(const Graph &G, ScheduleSetting Setting,
                                   unsigned Threads) {
  if (Setting.Kind == Mode::LevelSet)
    return scheduleLevelSets(G, Threads);
  if (Setting.Kind == Mode::Scramble)
    return scheduleScrambled(G, Setting.Seed);
  ChunkGraph Chunks = cutChunks(G, Threads);
  return schedulePointToPoint(
      Chunks, partition(Chunks, {Threads, /*Chains=*/Threads == 1 ? 2U : 1U}));
}

ScheduleSearch::ScheduleSearch(const Graph &G, const Machine &M,
                               Nanoseconds Serial) {
  TotalWork = Chunks.emplace(cutChunks(G, M.threadsFor(Serial))).totalWork();
  restart(M, Serial);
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
  Step = BestMakespan = 0;
  Exhausted = false;
}

std::optional<Schedule> ScheduleSearch::attempt(Recipe How) {
  if (!Chunks)
    return std::nullopt;
  if (How.Threads == 1)
    How = {1, std::max(How.Chains, 2U), false, How.Grain};
  TaskPartition Tasks = partition(*Chunks, How);
  // Threads that would mostly wait are left out.
  if (auto Useful = static_cast<unsigned>(2 * speedUp(*Chunks, Tasks));
      Useful >= 2 && Useful < How.Threads) {
    How.Threads = Useful;
    Tasks = partition(*Chunks, How);
  }
  double Chains = static_cast<double>(Tasks.Chains.size() - 1) /
                  static_cast<double>(Tasks.Tasks.size());
  bool Promising = How.Threads == 1 ? Chains >= MinChains
                                    : speedUp(*Chunks, Tasks) >= MinSpeedUp;
  // Equal durations mean that the change has made no difference.
  if (!Promising || Tasks.Makespan == BestMakespan)
    return std::nullopt;
  Latest = How;
  LatestMakespan = Tasks.Makespan;
  return schedulePointToPoint(*Chunks, Tasks);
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
  if (Step++ == 0) {
    std::optional<Schedule> First = attempt(Best);
    if (!First && std::exchange(Best.Threads, 1) > 1)
      First = attempt(Best);
    accept();
    Exhausted = !First;
    return First;
  }
  constexpr uint32_t LongChunk = 16;
  bool Sequential =
      Chunks && Chunks->iterations() / Chunks->size() >= LongChunk;
  for (; std::optional<Recipe> How = vary(Best, Step - 2, Sequential); ++Step)
    if (std::optional<Schedule> Next =
            *How == Best ? std::nullopt : attempt(*How))
      return Next;
  Exhausted = true;
  return std::nullopt;
}

void ScheduleSearch::accept() {
  // If half the threads are better, a quarter may be too.
  if (Step > 1 && Latest.Threads < Best.Threads && Latest.Threads > 1)
    Step = std::min(Step, HalvingStep + 1);
  Best = Latest;
  BestMakespan = LatestMakespan;
}

void ScheduleSearch::shrink() {
  if (Chunks && Chunks->bytes() > Chunks->iterations() * sizeof(uint32_t))
    Chunks.reset();
}
