//===- Replay.h - The part of a loop that finds indices ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A direct solver finds the pattern of each row as it goes, in marks, stacks
/// and cursors. Those depend on the matrix's pattern alone. So that part of the
/// loop is *replayed* once for a pattern, in serial order and on shadow copies
/// of its arrays. What is left is an ordinary loop over indices that it does
/// not write. It gets those from the replay in two ways:
///
/// A *log* has the values that each iteration needs, in the order of their use.
/// It also serves to remember the positions that searches find.
///
/// The indices that an innermost loop walks are far too many for that. Such a
/// load is guessed to be *settled*: no later store changes what it has read.
/// The executor makes it from an image of the array as the replay has left it.
/// The replay checks the guess.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_DATAFLOW_REPLAY_H
#define SPWAVE_ANALYSIS_DATAFLOW_REPLAY_H

#include "analysis/dataflow/IndexDataflow.h"

namespace spwave {

/// The bases of the integer arrays that \p K writes, that decide its addresses,
/// and whose contents follow from index data alone. None is among the \p
/// Others. Returns none if the rest of the loop is too light to repay a replay.
llvm::SmallVector<llvm::Value *>
findComputedIndices(const Kernel &K, llvm::ArrayRef<Access> Accesses,
                    const CarriedScalars &Carried, ControlFlow &Flow,
                    llvm::ArrayRef<llvm::Value *> Others);

/// Whether \p L does nothing but look through index data for a position.
bool isSearch(const llvm::Loop &L, const IndexDataflow &Dataflow);

/// How a kernel in LCSSA form is split.
struct ReplayedPart {
  /// The loads that the executor makes from an image.
  llvm::SmallPtrSet<llvm::Instruction *, 4> Settled;
  /// The values that it takes from the log, where they are defined.
  llvm::SmallSetVector<llvm::Instruction *, 8> Logged;
  /// What each side keeps for its own sake, besides markers.
  llvm::SmallVector<llvm::Instruction *> InExecutor, InReplay;
};

/// \p Dataflow takes the \p Arrays to be known.
ReplayedPart findReplayedPart(const Kernel &K, llvm::ArrayRef<Access> Accesses,
                              llvm::ArrayRef<llvm::Value *> Arrays,
                              const IndexDataflow &Dataflow, ControlFlow &Flow);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_DATAFLOW_REPLAY_H
