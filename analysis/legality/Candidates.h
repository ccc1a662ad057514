//===- Candidates.h - Finds the loops that are worth a look ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A loop is *sparse* if ScalarEvolution cannot make one of its addresses or
/// inner bounds affine, because that comes from a load which differs from one
/// iteration to the next. Of the three loops here, only the second is both
/// sparse and the right level to parallelize:
///
///     for (t = 0; t < steps; t++)                      // repeats a sweep
///       for (i = 0; i < n; i++)                        // the sweep
///         for (j = rowptr[i]; j < rowptr[i + 1]; j++)  // walks one row
///           x[col[j]] -= val[j] * x[i];
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_LEGALITY_CANDIDATES_H
#define SPWAVE_ANALYSIS_LEGALITY_CANDIDATES_H

#include "analysis/kernel/Refusal.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>

namespace llvm {
class Loop;
class ScalarEvolution;
} // namespace llvm

namespace spwave {

class InvarianceCache;

enum class LoopKind : uint8_t {
  Other,       ///< Not numerical, or cannot be large.
  AroundSweep, ///< Contains a better candidate.
  Row,         ///< Covers one row of the loop around it.
  Sparse,
  Dense,       ///< Computes on arrays, with no indirection but by row pointers.
  CallsHelper, ///< May turn out to be either once its calls are inlined.
};

LoopKind classifyLoop(const llvm::Loop &L, InvarianceCache &Loops);

/// For a loop whose kind is Other.
Reason whyNoCandidate(const llvm::Loop &L, InvarianceCache &Loops);

/// Whether any inner body of \p L may run often enough to share out.
bool canBeLarge(const llvm::Loop &L, llvm::ScalarEvolution &SE);

/// Whether \p L may have many more iterations to share out than the loop around
/// it, as far as constants and the declared sizes of arrays tell.
bool mayHaveMoreRows(const llvm::Loop &L, llvm::ScalarEvolution &SE);

/// Whether every iteration of \p L goes over the same addresses, as a loop over
/// time steps does.
bool repeatsItself(const llvm::Loop &L, InvarianceCache &Loops);

/// Whether \p L sweeps a group of rows for the loop around it. The groups may
/// be many and small, as supernodes are, or few and large, as colours are. Only
/// the trip counts tell, so both loops are candidates.
bool mayBeSweepOfItsOwn(const llvm::Loop &L, InvarianceCache &Loops);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_LEGALITY_CANDIDATES_H
