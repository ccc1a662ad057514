//===- Cursors.h - The prefix merge for cursor-driven fills ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In `out[next[key[i]]++] = i`, each tile of iterations first counts how often
/// it would move each cursor. A prefix sum over the tiles then gives each its
/// own cursors, which start where those of the tile before end. So the tiles
/// can run in any order, and every element lands where the serial loop puts it.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_PRIVATIZATION_CURSORS_H
#define SPWAVE_RUNTIME_PRIVATIZATION_CURSORS_H

#include "runtime/privatization/Histograms.h"
#include <span>

namespace spwave::rt {

/// Counts each band of \p Tiles into a copy of its own. Changes no program
/// memory. Returns the addresses of the cursors that move and of what they
/// fill. Throws GiveUp unless no two writes through the cursors can meet each
/// other, a cursor, or any of \p Others.
RangeList countCursors(const Call &C, std::span<const spwave_tile> Tiles,
                       size_t TilesPerBand, const RangeList &Others,
                       Histograms &Copies);

/// Turns the counts into private cursors, and moves the program's own to where
/// the last tile will leave them.
void placeCursors(const spwave_tiling &Info, Histograms &Copies) noexcept;

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_PRIVATIZATION_CURSORS_H
