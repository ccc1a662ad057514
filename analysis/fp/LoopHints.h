//===- LoopHints.h - What the pragmas of a loop ask for -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_FP_LOOPHINTS_H
#define SPWAVE_ANALYSIS_FP_LOOPHINTS_H

namespace llvm {
class Loop;
class MDNode;
} // namespace llvm

namespace spwave {

/// Whether the vectorizer may regroup the floating-point sums of the loop with
/// the metadata \p LoopID, which may be null.
bool allowsReordering(const llvm::MDNode *LoopID);

bool asksForUnrolling(const llvm::Loop &L);

/// Whether \p L may be neither unrolled nor vectorized.
bool forbidsCopies(const llvm::Loop &L);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_FP_LOOPHINTS_H
