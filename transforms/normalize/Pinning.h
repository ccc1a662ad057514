//===- Pinning.h - Rewrites operations as their pins say ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_NORMALIZE_PINNING_H
#define SPWAVE_TRANSFORMS_NORMALIZE_PINNING_H

#include "analysis/fp/Pin.h"

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class CallBase;
class Loop;
} // namespace llvm

namespace spwave {

/// Applies \p Chosen to the copies of its instructions that \p Map leads to.
void pinCopy(const FunctionPins &Chosen, llvm::ValueToValueMapTy &Map);

/// Applies the pins that the original loop \p L needs. It calls pinned copies
/// of its helpers where those need any, so that their other callers do not.
/// Returns whether it has changed any instruction.
bool pinOriginal(const llvm::Loop &L, const Pins &Chosen);

/// Keeps a helper that is about to be inlined from computing with constants at
/// compile time, where the program's rounding mode does not apply.
void hideConstantArguments(llvm::CallBase &Call);

/// Withdraws the pragmas that would let the vectorizer regroup a sum of \p F. A
/// copy may have sums that the original keeps in memory or in a helper.
void dropReorderingHints(llvm::Function &F);

/// Returns what stands for \p I under that pin, which may be \p I itself.
llvm::Value *emitPinned(llvm::Instruction &I, Pin::Kind How);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_NORMALIZE_PINNING_H
