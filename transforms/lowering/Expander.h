//===- Expander.h - Affine expressions as IR ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_LOWERING_EXPANDER_H
#define SPWAVE_TRANSFORMS_LOWERING_EXPANDER_H

#include "analysis/plan/Plan.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace spwave {

/// Evaluates expressions in a copy of the kernel, at the end of a given block.
class Expander {
public:
  Expander(const Plan &P, llvm::ValueToValueMapTy &Map)
      : P(P), Map(Map), B(P.K.Body->getContext()) {}

  /// Moves to the copy of \p Block, and returns a builder for it.
  llvm::IRBuilderBase &at(llvm::BasicBlock *Block);

  /// The copy of a value of the kernel.
  llvm::Value *copyOf(llvm::Value *V) { return llvm::MapValue(V, Map); }
  /// \p E modulo 2^Bits.
  llvm::Value *integer(const Affine &E, unsigned Bits = 64);
  llvm::Value *pointer(const Affine &E);
  /// Whether the exact value of \p E is at least \p Min.
  llvm::Value *atLeast(const Affine &E, int64_t Min);
  /// The value of \p T, which is a term of \p E.
  llvm::Value *term(const Term &T, const Affine &E);

  /// The index that a load of the copy reads, if it was added here.
  const Term *termOf(llvm::LoadInst *Load) const;

private:
  /// A load that the kernel does not make, or not early enough.
  struct Added {
    const Term *T;
    llvm::BasicBlock *Site;
    llvm::SmallVector<unsigned, 2> Assumed;
    llvm::LoadInst *Load;
  };

  const Plan &P;
  llvm::ValueToValueMapTy &Map;
  llvm::IRBuilder<> B;
  llvm::BasicBlock *Site = nullptr;
  std::vector<Added> Loads;
};

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_LOWERING_EXPANDER_H
