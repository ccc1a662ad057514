//===- Evaluator.h - Computing a nest's polynomials -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_LOWERING_EVALUATOR_H
#define SPWAVE_TRANSFORMS_LOWERING_EVALUATOR_H

#include "analysis/affine/Nest.h"
#include "llvm/IR/IRBuilder.h"

namespace spwave {

/// Evaluates in straight-line code, and in 64 bits.
class Evaluator {
public:
  /// \p Inputs are the kernel's. \p Row is its iteration and \p Trips their
  /// number. Either may be null if it is not needed.
  Evaluator(const Nest &N, llvm::IRBuilderBase &B,
            llvm::ArrayRef<llvm::Value *> Inputs, llvm::Value *Row,
            llvm::Value *Trips);

  llvm::Value *evaluate(const Polynomial &P);
  llvm::Value *multiply(llvm::Value *X, llvm::Value *Y);

  void require(llvm::Value *Condition) {
    Holds = B.CreateAnd(Condition, Holds);
  }
  void requireWithin(llvm::Value *V, int64_t Magnitude);
  /// Whether all that was required holds, and no product was too large.
  llvm::Value *holds() const { return Holds; }

private:
  llvm::Value *valueOf(Symbol S);
  llvm::Value *expand(const llvm::SCEV *S);

  const Nest &N;
  llvm::IRBuilderBase &B;
  llvm::SmallVector<llvm::Value *> Inputs;
  llvm::SmallDenseMap<Symbol, llvm::Value *> Symbols;
  llvm::SmallDenseMap<std::pair<llvm::Value *, llvm::Value *>, llvm::Value *>
      Products;
  llvm::Value *Holds;
};

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_LOWERING_EVALUATOR_H
