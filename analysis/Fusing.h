//===- Fusing.h - Which products the back end may fuse --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Under -ffp-contract=fast the back end fuses a product into a sum, and so
/// does not round it, if the two share a block and the product has no other
/// use. The vectorizers, the unroller and dead code elimination all change
/// that, and each decides anew for every copy of a loop. In
///
///     s -= val[j] * x[col[j]];
///
/// they have no choice. In `a * x + b * y` they have, and the loop stays
/// serial.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_FUSING_H
#define SPWAVE_ANALYSIS_FUSING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class BasicBlock;
class Function;
class Use;
} // namespace llvm

namespace spwave {

/// Whether the target of \p F may have a fused multiply-add.
bool hasFusedInstructions(const llvm::Function &F);

/// Whether the back end may fuse the product \p Operand into its user.
bool mayFuse(const llvm::Use &Operand);

/// Refuses \p Blocks unless each product in them is fused in every scalar copy,
/// or in none.
llvm::Error checkFusingIsSettled(llvm::ArrayRef<llvm::BasicBlock *> Blocks);

/// Refuses \p F if any product in it might be fused. That is for code which is
/// to be rearranged.
llvm::Error checkNothingFuses(const llvm::Function &F);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_FUSING_H
