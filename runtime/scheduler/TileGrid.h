//===- TileGrid.h - Cutting a loop into tiles -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Rows are cut into *bands*, and each band into tiles of equal width. A band's
/// tiles start at the first column of its first row, so the grid is sheared as
/// the nest is:
///
///     band 0:  [ 0 ][ 1 ][ 2 ]
///     band 1:     [ 3 ][ 4 ][ 5 ]       4 follows 3, and waits for 2
///     band 2:        [ 6 ][ 7 ][ 8 ]
///
/// In a pipeline the threads take the bands in turn. That balances triangles
/// too, and each thread waits only for the one before it. They also do
/// if rows leave records, so that each band can be folded as soon as it is
/// done.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_TILEGRID_H
#define SPWAVE_RUNTIME_SCHEDULER_TILEGRID_H

#include "runtime/abi.h"
#include "runtime/scheduler/Schedule.h"
#include "runtime/settings/Settings.h"
#include <span>

namespace spwave::rt {

/// In estimated cycles. A signal's handler waits for the end of a tile.
constexpr uint64_t MaxTileWork = 16'000'000;

/// The iterations that an executor is to run.
struct LoopShape {
  uint64_t Rows;
  uint64_t Steps; ///< The most in any row, if rows can be suspended. Else one.
  uint64_t Work;  ///< Estimated cycles in all.
  uint64_t RecordBytes = 0; ///< For each row.
};

class TileGrid {
public:
  /// Chooses the size of tiles.
  TileGrid(const spwave_tiling &Info, LoopShape Shape, Mode Kind,
           unsigned Threads);
  /// One band for each of \p Threads, cut so that each gets the same part of
  /// \p Work, which is that of equal shares of the rows. Its tiles take whole
  /// rows.
  TileGrid(LoopShape Shape, std::span<const uint64_t> Work, unsigned Threads);

  const std::vector<spwave_tile> &tiles() const { return Tiles; }
  uint32_t tilesPerBand() const { return TilesPerBand; }
  uint32_t bands() const { return Tiles.size() / TilesPerBand; }
  Schedule schedule(ScheduleSetting Setting, unsigned Threads) const;

private:
  /// The tile of the band above for which \p Tile waits last.
  uint32_t awaited(uint32_t Tile) const;
  Schedule scheduleGraph(ScheduleSetting Setting, unsigned Threads) const;

  std::vector<spwave_tile> Tiles; ///< Band after band.
  uint32_t TilesPerBand = 1;
  uint32_t Lag = 0; ///< How many tiles a band stays behind the one above.
  bool Pipelined = false, HasRecords = false;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_TILEGRID_H
