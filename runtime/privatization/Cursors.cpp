//===- Cursors.cpp - The prefix merge for cursor-driven fills -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/privatization/Cursors.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include <array>
#include <functional>
#include <limits>
#include <utility>

using namespace spwave::rt;

namespace {
/// What the cursors in one part of their array will do.
struct Movement {
  RangeList Values;               ///< Those that they hold before each move.
  Range Cursors = {MaxOffset, 0}; ///< The addresses of those that move.
};
} // namespace

template <typename T>
static Movement followPart(Histograms &Copies, Range Part, bool Falls) {
  // A cursor stays where it means the same, signed or not.
  constexpr uint64_t Highest =
      std::min<uint64_t>(std::numeric_limits<T>::max() / 2, uint64_t{1} << 40);
  auto *Cursors = reinterpret_cast<T *>(Part.Low);
  std::array<uint64_t, Histograms::PartBytes / sizeof(T)> Totals{};
  for (unsigned Copy = 0; Copy < Copies.copies(); ++Copy)
    Copies.window(Copy, 0).forEachBin<T>(Part, [&](T Count, T *Original) {
      Totals[Original - Cursors] += Count;
    });

  size_t First = 0, End = Totals.size();
  while (First < End && Totals[First] == 0)
    ++First;
  while (First < End && Totals[End - 1] == 0)
    --End;
  if (First == End)
    return {};
  Movement Result = {{},
                     {reinterpret_cast<int64_t>(Cursors + First),
                      reinterpret_cast<int64_t>(Cursors + End)}};
  if (!isWritable(Result.Cursors.Low, Result.Cursors.High))
    throw GiveUp(SerialReason::Unreadable);

  for (size_t Bin = First; Bin < End; ++Bin) {
    uint64_t Total = Totals[Bin];
    if (Total == 0)
      continue;
    uint64_t Start = Cursors[Bin];
    if (Start > Highest || Total > (Falls ? Start : Highest - Start))
      throw GiveUp(SerialReason::SlicesOverlap);
    auto Low = static_cast<int64_t>(Falls ? Start - Total + 1 : Start);
    if (Result.Values.empty() || Result.Values.back().High != Low)
      Result.Values.push_back({Low, Low});
    Result.Values.back().High += static_cast<int64_t>(Total);
  }
  return Result;
}

static bool areDisjoint(RangeList &Ranges) {
  std::ranges::sort(Ranges, {}, &Range::Low);
  return std::ranges::adjacent_find(Ranges, [](Range A, Range B) {
           return A.High > B.Low;
         }) == Ranges.end();
}

/// Returns all that is written.
static RangeList checkMovements(const Call &C, std::span<const Movement> Parts,
                                const RangeList &Others) {
  RangeList Values, Written;
  for (const Movement &Part : Parts)
    if (!Part.Values.empty()) {
      Values.insert(Values.end(), Part.Values.begin(), Part.Values.end());
      Written.push_back(Part.Cursors);
    }
  if (Values.empty())
    return {};
  if (C.tiling().num_fills && !areDisjoint(Values))
    throw GiveUp(SerialReason::SlicesOverlap);
  for (spwave_fill Fill : std::span(C.tiling().fills, C.tiling().num_fills)) {
    auto Base = static_cast<int64_t>(C.base(Fill.array));
    Written.push_back(
        {Base + Fill.pitch * Values.front().Low + Fill.low,
         Base + Fill.pitch * (Values.back().High - 1) + Fill.high});
  }
  if (!areDisjoint(Written) || intersects(Written, Others, 0))
    throw GiveUp(SerialReason::Overlap);
  return Written;
}

RangeList spwave::rt::countCursors(const Call &C,
                                   std::span<const spwave_tile> Tiles,
                                   size_t TilesPerBand, const RangeList &Others,
                                   Histograms &Copies) {
  // If a write does hit what is read, the count may go where the loop would
  // not.
  parallelFor(Tiles.size(), [&, Shares = std::ssize(Tiles)](int64_t Share) {
    for (Range R : Others)
      if (int64_t Step = R.size() / Shares + 1, Low = R.Low + Share * Step;
          Low < R.High && !isReadable(Low, std::min(Low + Step, R.High)))
        throw GiveUp(SerialReason::Unreadable);
  });

  parallelFor(Tiles.size() / TilesPerBand, [&](size_t Band) {
    for (spwave_tile Tile : Tiles.subspan(Band * TilesPerBand, TilesPerBand)) {
      checkInterrupt();
      if (!C.tiling().count(&C.Args, &Copies.window(Band, 0), Tile.begin,
                            Tile.end))
        throw GiveUp(SerialReason::HistogramRefused);
    }
  });

  std::vector<Movement> Parts(Copies.numParts(0));
  auto Follow = C.tiling().bin_bytes == sizeof(uint32_t) ? followPart<uint32_t>
                                                         : followPart<uint64_t>;
  parallelFor(Parts.size(), [&](size_t Index) {
    Parts[Index] =
        Follow(Copies, Copies.part(0, Index), C.tiling().cursor_step < 0);
  });
  return checkMovements(C, Parts, Others);
}

template <typename T>
static void placePart(Histograms &Copies, Range Part, int Step) {
  for (unsigned Copy = 0; Copy < Copies.copies(); ++Copy)
    Copies.window(Copy, 0).forEachBin<T>(Part, [&](T &Own, T *Original) {
      if (Own != 0)
        Own = std::exchange(*Original, *Original + static_cast<T>(Step) * Own);
    });
}

void spwave::rt::placeCursors(const spwave_tiling &Info,
                              Histograms &Copies) noexcept {
  auto Place = Info.bin_bytes == sizeof(uint32_t) ? placePart<uint32_t>
                                                  : placePart<uint64_t>;
  auto PlacePart = [&](size_t Index) {
    Place(Copies, Copies.part(0, Index), Info.cursor_step);
  };
  parallelFor(Copies.numParts(0), PlacePart);
}
