//===- TileBody.h - A tile of suspended rows ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The rows of a tile go in groups, one for each lane. In a wavefront, later
/// rows start further right, so a group runs in three parts:
///
///     row 0   a a a L L L L L z
///     row 1     a a L L L L L z z      a: each row alone, until all have begun
///     row 2       a L L L L L z z z    L: in lockstep, a column at a time
///                                      z: each row alone, to the tile's edge
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EXECUTOR_TILEBODY_H
#define SPWAVE_TRANSFORMS_EXECUTOR_TILEBODY_H

#include "transforms/lowering/Frame.h"

namespace spwave {

/// The values of an executor that the code of a tile needs.
struct TileContext {
  llvm::Value *record(llvm::IRBuilderBase &B, llvm::Value *Iteration) const {
    return Inputs.record(B, Records, B.CreateNUWSub(Iteration, Begin));
  }

  const Frame &Inputs;
  llvm::Value *Call, *Worker, *Errno;
  llvm::Value *Number; ///< Of the tile.
  llvm::Value *Tile;   ///< Its spwave_tile, of which the rest are members.
  llvm::Value *Begin, *End, *Records;
};

/// Emits the code of one tile. Returns the size of a row's state.
uint32_t emitTileBody(llvm::IRBuilderBase &B, llvm::Function &Parent,
                      const AffinePlan &P, const TileContext &Context,
                      const llvm::DebugLoc &Location);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EXECUTOR_TILEBODY_H
