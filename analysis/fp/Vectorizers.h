//===- Vectorizers.h - What the vectorizers may do with a loop ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_FP_VECTORIZERS_H
#define SPWAVE_ANALYSIS_FP_VECTORIZERS_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class Loop;
class ScalarEvolution;
} // namespace llvm

namespace spwave {

using LoopHeaders = llvm::SmallPtrSet<const llvm::BasicBlock *, 8>;

/// The loops of \p F that the loop vectorizer takes. Only its cost model can
/// tell, so it is run on a copy of \p F.
LoopHeaders findVectorizedLoops(llvm::Function &F,
                                llvm::FunctionAnalysisManager &Analyses);

/// Whether the SLP vectorizer may put \p I in one vector with another
/// instruction that \p IsAlike accepts.
bool mayBeBundled(llvm::Instruction &I,
                  llvm::function_ref<bool(llvm::Instruction &)> IsAlike);

/// Whether the floating-point result of \p I flows back into it in the next
/// iteration of \p L.
bool isAccumulated(llvm::Instruction &I, const llvm::Loop &L);

/// How the accesses of a loop move from one iteration to the next. Those that
/// stay in place do not count.
struct Strides {
  Strides(const llvm::Loop &L, llvm::ScalarEvolution &SE);

  bool Backward = false; ///< To the element before.
  bool Skipping = false; ///< By another distance that stays the same.
  bool Irregular = false;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_FP_VECTORIZERS_H
