//===- TileGrid.cpp - Cutting a loop into tiles ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/TileGrid.h"
#include "runtime/scheduler/Scheduler.h"
#include <algorithm>
#include <numeric>
#include <utility>

using namespace spwave::rt;

/// Bounds the tables of one call, however long the loop.
static constexpr uint64_t MaxTiles = uint64_t{1} << 18, MaxTilesPerBand = 256;
/// The cycles of a tile that hide the cost of handing it out.
static constexpr uint64_t MinTileWork = 16'000;
/// The cycles of a tile's row whose data stays in the cache for the next row.
static constexpr uint64_t CachedWork = 150'000;
/// The records of a band that stay in the cache until they are folded.
static constexpr uint64_t CachedRecordBytes = uint64_t{128} << 10;

static uint64_t divideUp(uint64_t A, uint64_t B) { return (A + B - 1) / B; }
static uint64_t roundUp(uint64_t A, uint64_t B) { return divideUp(A, B) * B; }

namespace {
struct TileSize {
  uint64_t Height, Width;
};
} // namespace

/// Small tiles that are not multiples of the lanes leave most to go wrong.
static TileSize sizeForTesting(const spwave_tiling &Info) {
  return {Info.row_lanes + uint64_t{Info.row_lanes > 1},
          Info.column_lanes + uint64_t{4}};
}

/// \p LeastWork is that of a tile.
static TileSize sizeForSpeed(const spwave_tiling &Info, LoopShape Shape,
                             uint64_t Threads, uint64_t LeastWork) {
  uint64_t RowWork = divideUp(Shape.Work, Shape.Rows);
  uint64_t StepWork = divideUp(RowWork, Shape.Steps);
  uint64_t Width = std::min(Shape.Steps, divideUp(CachedWork, StepWork));
  // Sixteen bands for each thread even out their speeds, and uneven rows.
  uint64_t Height = divideUp(Shape.Rows, 16 * Threads);
  if (Info.pipelined) {
    // A row must be wide enough for all threads to be at work on it, twice
    // over.
    uint64_t Room = divideUp(Shape.Steps, 4 * Threads);
    Width = std::min(Width, Room);
    if (Info.skew)
      Height = std::min(Height, divideUp(Room, Info.skew));
  }
  Height = std::max(Height, divideUp(LeastWork, StepWork * Width));
  Height = std::min({Height, divideUp(Shape.Rows, Threads),
                     divideUp(MaxTileWork, StepWork * Width),
                     Shape.RecordBytes
                         ? divideUp(CachedRecordBytes, Shape.RecordBytes)
                         : Height});
  // Whole vectors and cache lines, where that costs little balance.
  constexpr uint64_t Aligned = 64;
  return {roundUp(Height, Height > 16 * Aligned ? Aligned : Info.row_lanes),
          roundUp(Width, Info.column_lanes)};
}

TileGrid::TileGrid(const spwave_tiling &Info, LoopShape Shape, Mode Kind,
                   unsigned Threads)
    : Pipelined(Info.pipelined), HasRecords(Shape.RecordBytes) {
  auto [Height, Width] =
      Kind == Mode::LevelSet || Kind == Mode::Scramble
          ? sizeForTesting(Info)
          : sizeForSpeed(Info, Shape, Threads,
                         Kind == Mode::Auto ? MinTileWork : 0);
  uint64_t Across = std::min(divideUp(Shape.Steps, Width), MaxTilesPerBand);
  Height = std::max(Height, divideUp(Shape.Rows, MaxTiles / Across));
  uint64_t Span = Shape.Steps + Info.skew * (Height - 1);
  Width = std::max(Width, divideUp(Span, MaxTilesPerBand));
  TilesPerBand = divideUp(Span, Width);
  Lag = divideUp(Info.skew * Height, Width);
  for (uint64_t Row = 0; Row < Shape.Rows; Row += Height)
    for (uint64_t Index = 0; Index < TilesPerBand; ++Index) {
      uint64_t Column = Info.skew * Row + Index * Width;
      Tiles.push_back({Row, std::min(Row + Height, Shape.Rows), Column,
                       Column + Width, nullptr});
    }
}

TileGrid::TileGrid(LoopShape Shape, std::span<const uint64_t> Work,
                   unsigned Threads)
    : HasRecords(Shape.RecordBytes) {
  uint64_t Rows = Shape.Rows;
  std::vector<spwave_tile> Bands;
  uint64_t Total = std::reduce(Work.begin(), Work.end()), Sum = 0, Begin = 0;
  for (size_t Share = 1; Share <= Work.size(); ++Share) {
    Sum += Work[Share - 1];
    uint64_t End = Rows * Share / Work.size();
    bool Full = Bands.size() + 1 < Threads &&
                Sum * Threads >= Total * (Bands.size() + 1);
    if (End != Begin && (Full || End == Rows))
      Bands.push_back({std::exchange(Begin, End), End, 0, 1, nullptr});
  }
  uint64_t Parts = std::min(divideUp(Shape.Work, Bands.size() * MaxTileWork),
                            MaxTilesPerBand);
  for (const spwave_tile &Band : Bands)
    Parts = std::min(Parts, Band.end - Band.begin);
  TilesPerBand = Parts;
  for (const spwave_tile &Band : Bands)
    for (uint64_t Part = 0, Height = Band.end - Band.begin; Part < Parts;
         ++Part)
      Tiles.push_back({Band.begin + Height * Part / Parts,
                       Band.begin + Height * (Part + 1) / Parts, 0, 1,
                       nullptr});
}

uint32_t TileGrid::awaited(uint32_t Tile) const {
  uint32_t Index = Tile % TilesPerBand;
  return Tile - Index - TilesPerBand + std::min(Index + Lag, TilesPerBand - 1);
}

/// Treats the tiles as the iterations of a sparse loop.
Schedule TileGrid::scheduleGraph(ScheduleSetting Setting,
                                 unsigned Threads) const {
  Graph G(Tiles.size());
  for (size_t Block = 0; Block < G.numBlocks(); ++Block) {
    std::vector<int32_t> Edges;
    std::vector<spwave_tally> Tallies;
    for (uint32_t T = Graph::blockBegin(Block); T < G.blockEnd(Block); ++T) {
      if (T % TilesPerBand != 0)
        Edges.push_back(-1);
      if (Pipelined && T >= TilesPerBand)
        Edges.push_back(static_cast<int32_t>(awaited(T) - T));
      Tallies.push_back({static_cast<uint32_t>(Edges.size()), 1});
    }
    G.setBlock(Block, Edges.data(), Tallies.data());
  }
  return buildSchedule(G, Setting, Threads);
}

Schedule TileGrid::schedule(ScheduleSetting Setting, unsigned Threads) const {
  if (Setting.Kind == Mode::LevelSet || Setting.Kind == Mode::Scramble)
    return scheduleGraph(Setting, Threads);
  Threads = std::min(Threads, bands());
  Schedule Result(Tiles.size(), Threads);
  std::iota(Result.Order.get(), Result.Order.get() + Result.Size, 0);
  Result.BandSize = HasRecords ? TilesPerBand : 0;
  if (!Pipelined && !HasRecords) {
    Result.Progress = Schedule::Stealing;
    for (uint32_t Band = 0; Band < bands(); ++Band)
      Result.TasksByThread[uint64_t{Band} * Threads / bands()].push_back(
          {Band * TilesPerBand, (Band + 1) * TilesPerBand, 0, 0, 0});
    return Result;
  }
  for (uint32_t Tile = 0; Tile < Tiles.size(); ++Tile) {
    uint32_t Band = Tile / TilesPerBand, FirstWait = Result.Waits.size();
    if (Pipelined && Band != 0)
      Result.Waits.push_back(
          {(Band - 1) % Threads, (Band - 1) / Threads * TilesPerBand +
                                     awaited(Tile) % TilesPerBand + 1});
    Result.TasksByThread[Band % Threads].push_back(
        {Tile, Tile + 1, FirstWait, static_cast<uint32_t>(Result.Waits.size()),
         Band % Threads});
  }
  return Result;
}
