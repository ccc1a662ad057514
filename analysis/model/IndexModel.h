//===- IndexModel.h - Reads a kernel's indices as affine expressions ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every integer is read as signed and every operation as exact. Where the IR's
/// flags do not promise that, the model notes an *assumption*, and the
/// inspector checks each assumption that was relied on. So unsigned and narrow
/// indices get the same treatment as `int`, and code that really wraps is still
/// right.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_MODEL_INDEXMODEL_H
#define SPWAVE_ANALYSIS_MODEL_INDEXMODEL_H

#include "analysis/dataflow/IndexDataflow.h"
#include "analysis/model/Affine.h"
#include <deque>

#include "llvm/IR/Operator.h"

namespace spwave {

/// States that Value >= Min whenever control reaches the end of Site.
struct Inequality {
  llvm::BasicBlock *Site;
  Affine Value;
  int64_t Min;
};

class IndexModel {
public:
  IndexModel(const Kernel &K, const IndexDataflow &Dataflow,
             const ControlFlow &Flow);

  const Kernel &kernel() const { return K; }
  const ControlFlow &flow() const { return Flow; }
  const IndexDataflow &dataflow() const { return Dataflow; }
  const Term &iteration() const { return Terms.front(); }
  const std::deque<Inequality> &assumptions() const { return Assumptions; }

  /// \p V must be a pointer, or an integer of at most 64 bits.
  Affine affine(llvm::Value *V);
  /// The index of type \p Ty at \p Address, whether or not the kernel loads it.
  Affine load(llvm::Type *Ty, const Affine &Address);
  /// Returns \p Value, now assumed to be at least \p Min at \p Site. Fails if
  /// an inspector could not check that.
  std::optional<Affine> assumeAtLeast(Affine Value, int64_t Min,
                                      llvm::BasicBlock *Site);

  bool variesIn(const Affine &E, const llvm::Loop &L) const;
  /// Whether an inspector can evaluate \p E at the end of \p Site.
  bool isAvailable(const Affine &E, const llvm::BasicBlock *Site) const;

private:
  Term &newTerm(Term::Kind What, llvm::Type *Ty);
  Term &loadTerm(llvm::Type *Ty, const Affine &Address);
  Affine opaque(llvm::Value *V);
  std::optional<Affine> interpret(llvm::Instruction &I);
  std::optional<Affine> interpretArithmetic(llvm::BinaryOperator &I);
  std::optional<Affine> interpretAddress(llvm::GEPOperator &Address,
                                         llvm::BasicBlock *Site);
  std::optional<Affine> interpretJoin(llvm::PHINode &Phi);
  std::optional<Affine> interpretInduction(llvm::PHINode &Phi);
  std::optional<Affine> assumeFits(const Affine &Value, unsigned Bits,
                                   llvm::BasicBlock *Site);

  const Kernel &K;
  const IndexDataflow &Dataflow;
  const ControlFlow &Flow;
  std::deque<Term> Terms;
  std::deque<Inequality> Assumptions;
  llvm::DenseMap<llvm::Value *, Affine> Known;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_MODEL_INDEXMODEL_H
