//===- Rules.h - One rule for each way to a different result --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// SameBits.h lists the ways. Each rule looks at one instruction. It adds to
/// the pin of that instruction, or refuses, or finds that it does not apply.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_FP_RULES_H
#define SPWAVE_ANALYSIS_FP_RULES_H

#include "analysis/fp/FloatTarget.h"
#include "analysis/fp/LateConstants.h"
#include "analysis/fp/Pin.h"

#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/Support/Error.h"

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace spwave {

/// What the rules know of the loop's function, or of a helper.
struct Surroundings {
  /// Whether \p I is copied along with the loop.
  bool contains(const llvm::Instruction &I) const;
  /// The innermost loop around \p I, if the loop vectorizer may take it.
  const llvm::Loop *vectorizedLoopOf(const llvm::Instruction &I) const;

  const llvm::Loop *Candidate; ///< Null in a helper.
  /// The loop has helpers, so its copies know more than the original.
  bool Inlines;
  FloatTarget Target;
  const llvm::LoopInfo &Loops;
  const llvm::DominatorTree &Dominators;
  llvm::ScalarEvolution &SE;
  const llvm::TargetLibraryInfo &Library;
  // These are worked out when they are first needed.
  llvm::function_ref<const LateConstants &()> Constants;
  llvm::function_ref<bool(const llvm::Loop &)> IsVectorized;
};

/// Whether the program has given up on the bits of \p I, as by -ffast-math.
bool isRelaxed(const llvm::Instruction &I);

/// Whether the back end may fuse the result of \p I into a sum.
bool isContractible(const llvm::Instruction &I, const FloatTarget &Target);

bool isMultiplyAdd(const llvm::Value &V);

/// Whether \p V is the result of fmin or fmax.
bool isExtremum(const llvm::Value &V);

/// The zeros that \p V may be.
llvm::FPClassTest zerosOf(llvm::Value *V, const llvm::DataLayout &Layout);

/// Whether the first two operands of \p Product may become constants whose
/// product is not exact.
bool mayBeRoundedEarly(llvm::Instruction &Product,
                       const LateConstants &Constants);

using Rule = llvm::Error(llvm::Instruction &I, const Surroundings &Around,
                         Pin &Result);

/// An fmuladd, which LLVM does not fold as the processor computes it.
Rule settleMultiplyAdd;
/// A function of the math library, which LLVM may fold or replace.
Rule settleLibraryCall;
/// A product and a sum that the back end may fuse.
Rule settleContraction;
/// The sign of the zero that fmin or fmax returns.
Rule settleExtremum;
/// A sum or another recurrence, which the loop vectorizer may take apart.
Rule settleRecurrence;

} // namespace spwave

#endif // SPWAVE_ANALYSIS_FP_RULES_H
