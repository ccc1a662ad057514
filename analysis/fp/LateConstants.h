//===- LateConstants.h - Values that may yet become constants -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The passes that follow SpWave make constants of values that vary now. In
///
///     for (k = 0; k < 24; k++)
///       y[k] = pow(x, table[k]);
///
/// they may unroll the loop, and so learn each exponent. Or they set only its
/// first or last iterations apart.
///
/// This is a forward dataflow analysis that errs towards "may be constant".
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_FP_LATECONSTANTS_H
#define SPWAVE_ANALYSIS_FP_LATECONSTANTS_H

#include "analysis/fp/Unrolling.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/SimplifyQuery.h"

namespace llvm {
class Constant;
class LoadInst;
} // namespace llvm

namespace spwave {

/// What a value may be in some copy of its instruction.
struct LateConstant {
  /// Either this or \p Other.
  LateConstant merge(const LateConstant &Other) const;
  bool operator==(const LateConstant &) const = default;

  bool Possible = false;
  /// The only constant that it can become, or null if there may be several.
  llvm::Constant *Only = nullptr;
};

class LateConstants {
public:
  LateConstants(llvm::Function &F, const llvm::LoopInfo &Loops,
                llvm::ScalarEvolution &SE,
                const llvm::TargetLibraryInfo &Library);

  LateConstant of(llvm::Value *V) const;

  /// Whether any iteration of \p L may get code of its own.
  bool mayBeCopied(const llvm::Loop &L) const {
    return Copies.lookup(&L) != Peeling::None;
  }

private:
  /// Which iterations of a loop may get code of their own.
  enum class Peeling : uint8_t { None, First, Any };

  bool isCounted(const llvm::Loop &L) const;
  bool mayFlatten(const llvm::Loop &L) const;
  Peeling peelingOf(const llvm::Loop &L) const;
  LateConstant evaluate(llvm::Instruction &I) const;
  LateConstant evaluateHeader(llvm::PHINode &Phi, const llvm::Loop &L) const;
  LateConstant evaluateChoice(llvm::Instruction &Choice) const;
  LateConstant evaluateLoad(llvm::LoadInst &Load) const;
  LateConstant evaluateOperation(llvm::Instruction &I) const;
  LateConstant evaluateDistance(llvm::Instruction &I) const;
  void noteWrite(llvm::Instruction &I);
  void raise(LateConstant &State, const LateConstant &New);

  const llvm::LoopInfo &Loops;
  llvm::ScalarEvolution &SE;
  llvm::SimplifyQuery Query;
  llvm::DenseMap<const llvm::Value *, LateConstant> Values;
  llvm::DenseMap<const llvm::Loop *, Peeling> Copies;
  /// What is stored in an object, for the loads in a loop or in none.
  llvm::DenseMap<std::pair<const llvm::Value *, const llvm::Loop *>,
                 LateConstant>
      Contents;
  bool Changed = true;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_FP_LATECONSTANTS_H
