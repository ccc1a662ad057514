//===- TiledDriver.cpp - The driver of a tiled loop -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The compiler has proved which iterations of a tiled loop are independent,
/// provided that its arrays do not overlap. That is checked anew for each call,
/// so no schedule is cached and the first call gains as much as any.
///
//===----------------------------------------------------------------------===//

#include "runtime/driver/LoopDriver.h"
#include "runtime/driver/RowCache.h"
#include "runtime/inspector/NestBounds.h"
#include "runtime/os/Host.h"
#include "runtime/privatization/Cursors.h"
#include "runtime/scheduler/TileGrid.h"
#include "runtime/support/Limits.h"
#include "runtime/tuning/TeamTuner.h"
#include <bit>
#include <cerrno>
#include <map>
#include <numeric>

using namespace spwave::rt;

/// The private copies that one thread takes turns with under `scramble`.
static constexpr unsigned ScrambledCopies = 5;
/// Keeps sums and products of tile bounds within 64 bits.
static constexpr uint64_t MaxSide = uint64_t{1} << 40;

/// The memory that histograms, tallies and writes through cursors must keep out
/// of.
static RangeList addressesInUse(const Call &C, const Footprint &Ranges) {
  RangeSet All;
  All.insert(Ranges.addresses(C));
  auto Errno = reinterpret_cast<int64_t>(&errno);
  All.insert(Range{Errno, Errno + int64_t{sizeof errno}});
  return All.list();
}

/// Setting up and merging a byte of a histogram costs about a cycle.
static size_t bytesForHistograms(Mode Kind, uint64_t Work) {
  constexpr size_t AlwaysWorthIt = size_t{1} << 16;
  return Kind == Mode::Auto ? std::clamp(Work, AlwaysWorthIt, MaxHistogramBytes)
                            : MaxHistogramBytes;
}

/// Whether the executor may gain on one thread.
static bool hasLanes(const Call &C) {
  return C.tiling().row_lanes * C.tiling().column_lanes > 1;
}

/// A guess, for want of a measurement.
static Nanoseconds timeOf(uint64_t Cycles) {
  return static_cast<Nanoseconds>(Cycles / 3);
}

static uint64_t cyclesOf(const Call &C) {
  return std::clamp<uint64_t>(C.Args.size, 1, MaxSide) * C.tiling().cost;
}

/// How long the inspection of one row may take.
static Nanoseconds patienceWith(const Call &C) {
  return timeOf(cyclesOf(C)) / 4 + Millisecond;
}

namespace {
class TiledDriver final : public LoopDriver {
public:
  using LoopDriver::LoopDriver;

private:
  Decision choose(const Call &C, Guard &Held) override;
  Decision chooseByMeasuring(const Call &C);
  Assignment assignTiles(const Call &C, unsigned Threads);
  void learn(const Call &C, const Ticket &Receipt, Timing T, unsigned TeamSize,
             Guard &Held) override;
  /// Sizes that have as many binary digits share their measurements.
  uint64_t kindOf(const Call &C) const override {
    return std::bit_width(C.size());
  }
  void clearCache() override {
    Guard Held(Lock);
    Rows = {};
  }

  std::map<uint64_t, TeamTuner> Tuners;
  RowCache Rows;
};
} // namespace

/// The size of \p C over the least of its kind.
static double scaleOf(const Call &C) {
  uint64_t Size = std::max<uint64_t>(C.size(), 1);
  return static_cast<double>(Size) / static_cast<double>(std::bit_floor(Size));
}

/// Throws GiveUp if \p C must run serially, and has then changed nothing.
Assignment TiledDriver::assignTiles(const Call &C, unsigned Threads) {
  ScheduleSetting Setting = Shared.Options.Schedule;
  const spwave_tiling &Info = C.tiling();
  bool Auto = Setting.Kind == Mode::Auto;
  LoopShape Shape = {C.executorTrips(), 1, cyclesOf(C)};
  if (Shape.Rows == 0)
    throw GiveUp(SerialReason::TooNarrow);

  NestBounds Sizes = Info.bound ? boundNest(C) : NestBounds();
  Extents Found =
      Info.bound ? Extents{std::move(Sizes.Touched)} : findExtents(C, Threads);
  Rows.find(C, Sizes.Pitches,
            Auto ? std::optional(patienceWith(C)) : std::nullopt, Found.Touched,
            Lock);
  // Rows may have steps for a device alone.
  Shape.Steps = std::max<uint64_t>(Info.row_bytes ? Sizes.Steps : 0, 1);
  C.Args.log_bytes = Sizes.LogBytes;
  Shape.RecordBytes = C.Info.record_bytes + Sizes.LogBytes;
  if (Shape.Rows > MaxSide || Shape.Steps > MaxSide ||
      Sizes.LogBytes > MaxOffset / C.Args.trips)
    throw GiveUp(SerialReason::OverLimit);
  auto Ranges = std::make_shared<Footprint>(C, Found.Touched);
  if (Ranges->layout(C) != Layout())
    throw GiveUp(SerialReason::Overlap);
  Shape.Work =
      std::max(Shape.Work, std::reduce(Found.Work.begin(), Found.Work.end()));

  unsigned Copies = Setting.Kind == Mode::Scramble ? ScrambledCopies : Threads;
  if (Found.Work.empty())
    Found.Work.assign(Copies, 1);
  TileGrid Grid = Info.cursor_step
                      ? TileGrid(Shape, Found.Work, Copies)
                      : TileGrid(Info, Shape, Setting.Kind, Threads);
  if (Auto && Grid.bands() == 1 && !hasLanes(C))
    throw GiveUp(SerialReason::TooNarrow);
  Assignment Job = {Ranges,
                    std::make_shared<Schedule>(Grid.schedule(Setting, Threads)),
                    nullptr, Grid.tiles(), Grid.tilesPerBand()};
  Job.HasLongIterations = Shape.Work / Shape.Rows / Shape.Steps > MaxTileWork;
  if (Auto)
    Job.MaxCopiedBytes = bytesCopiedIn(timeOf(Shape.Work));
  if (Info.num_tallies)
    Job.Tallies = std::make_unique<TallyGuard>(addressesInUse(C, *Ranges));
  if (Info.num_histograms) {
    RangeList InUse = addressesInUse(C, *Ranges);
    Job.Copies = std::make_unique<Histograms>(
        BinType{Info.bin_bytes, Info.bin_operation}, Info.num_histograms,
        Copies, bytesForHistograms(Setting.Kind, Shape.Work), InUse);
    if (Info.cursor_step)
      Job.Filled =
          countCursors(C, Job.Tiles, Job.TilesPerBand, InUse, *Job.Copies);
  }
  return Job;
}

Decision TiledDriver::chooseByMeasuring(const Call &C) {
  TeamTuner &Own = Tuners[kindOf(C)];
  TeamTuner::Loop Shape = {timeOf(cyclesOf(C)), hasLanes(C),
                           /*HasOverhead=*/!C.tiling().bound ||
                               C.tiling().num_histograms};
  Machine M = Shared.machineFor(Own.isFresh() ? Shape.Guess : 0);
  Tuner::Choice Chosen = Own.choose(Shape, M, Shared.Experiments.room(now()));
  Decision D = {.Receipt = {.Start = now(), .Chosen = Chosen}};
  D.Receipt.Threads = Chosen.Threads;
  if (Chosen.What == Tuner::Serial) {
    D.Reason = Shared.Experiments.allowsThreads() ? Own.reason(Shape, M)
                                                  : SerialReason::Trifle;
    D.Receipt.Rests = !Own.isFresh() && D.Reason != SerialReason::Remeasuring;
  }
  return D;
}

Decision TiledDriver::choose(const Call &C, Guard &Held) {
  Decision D;
  SerialReason Failure = reasonOfFailure([&] {
    if (isAuto())
      D = chooseByMeasuring(C);
    Held.unlock();
    if (D.Reason != SerialReason::None)
      return;
    Shared.reviewMemory();
    if (!isAuto())
      D.Receipt.Threads = Shared.machineFor().Threads;
    D.Job = assignTiles(C, D.Receipt.Threads);
    D.Receipt.Threads = D.Job.Plan->threads();
    withStats([&](LoopStats &S) { S.notePlan(D.Job.Plan); });
  });
  if (Failure == SerialReason::None)
    return D;
  D.Receipt.Rests = isAuto() && !D.Receipt.Threads;
  return {.Reason = Failure, .Receipt = D.Receipt};
}

void TiledDriver::learn(const Call &C, const Ticket &Receipt, Timing T,
                        unsigned TeamSize, Guard &) {
  if (!isAuto())
    return;
  TeamTuner &Own = Tuners[kindOf(C)];
  T.Scale = scaleOf(C);
  if (Receipt.Threads && !TeamSize)
    Own.distrust();
  Shared.Experiments.charge(Own.observe(Receipt.Chosen, T));
}

std::unique_ptr<LoopDriver>
spwave::rt::makeTiledDriver(Context &Shared, const spwave_loop_info &Info) {
  return std::make_unique<TiledDriver>(Shared, Info);
}
