//===- Scratch.h - Work arrays that each thread can have a copy of --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An array is taken for scratch if each iteration ends by resetting some of
/// its elements to a constant, the *clean* value:
///
///     for (k = rowptr[i]; k < rowptr[i + 1]; k++) marker[col[k]] = k;
///     ... if ((at = marker[c]) != -1) val[at] -= ...
///     for (k = rowptr[i]; k < rowptr[i + 1]; k++) marker[col[k]] = -1;
///
/// That is only a guess. The runtime checks that the array is clean on entry,
/// and the executor or an audit that every iteration leaves it so. An element
/// that the audit sees reset before its first use may hold anything on entry.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_SPARSE_SCRATCH_H
#define SPWAVE_ANALYSIS_SPARSE_SCRATCH_H

#include "analysis/sparse/Region.h"

namespace spwave {

struct ScratchArray {
  /// The bits of a clean element.
  llvm::APInt Clean;
  llvm::SmallVector<const Access *> Resets, Fills;
  /// The inspector verifies that all that is filled is reset, once for a
  /// pattern. The executor then checks nothing, and needs no rollback.
  bool Audited = false;
  /// No reset comes last, so the guess is too weak to be tried by running.
  bool NeedsAudit = false;
};

/// \p Accesses are all those of one array.
std::optional<ScratchArray> findScratch(llvm::ArrayRef<const Access *> Accesses,
                                        IndexModel &Model);

/// Marks \p Scratch, which has \p Accesses, as audited if that can be done and
/// it is filled so often that the executor's checks would be dear.
void considerAudit(ScratchArray &Scratch,
                   llvm::ArrayRef<const Access *> Accesses,
                   const IndexDataflow &Dataflow, const llvm::LoopInfo &Loops);

/// If \p A is indexed by an element of \p Scratch that is not clean, this very
/// iteration has stored that index. Returns a region for each such store, or
/// none if \p A is of another kind.
std::vector<Region> regionsThrough(const ScratchArray &Scratch, const Access &A,
                                   Domain &Dom);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_SPARSE_SCRATCH_H
