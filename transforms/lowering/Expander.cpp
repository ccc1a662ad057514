//===- Expander.cpp - Affine expressions as IR ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/lowering/Expander.h"

using namespace llvm;
using namespace spwave;

IRBuilderBase &Expander::at(BasicBlock *Block) {
  Site = Block;
  B.SetInsertPoint(cast<BasicBlock>(Map[Block])->getTerminator());
  return B;
}

Value *Expander::term(const Term &T, const Affine &E) {
  if (T.What != Term::Load)
    return copyOf(T.Value);
  // A load is of this term only under its own assumptions, which need to be
  // among those that are checked for E.
  auto Serves = [&](BasicBlock *Block, ArrayRef<unsigned> Assumed) {
    return P.Analysis.Flow.Dominators.dominates(Block, Site) &&
           all_of(Assumed, [&](unsigned Id) {
             return is_contained(E.assumptions(), Id);
           });
  };
  for (LoadInst *Load : T.Loads)
    if (Serves(Load->getParent(), P.Analysis.Model.affine(Load).assumptions()))
      return copyOf(Load);
  for (const Added &A : Loads)
    if (A.T == &T && Serves(A.Site, A.Assumed))
      return A.Load;

  LoadInst *Load = B.CreateAlignedLoad(
      T.Ty, pointer(Affine(T.Address).assume(E.assumptions())),
      T.Loads.empty() ? MaybeAlign() : T.Loads.front()->getAlign());
  Load->setMetadata(SpeculativeTag, MDNode::get(B.getContext(), {}));
  Loads.push_back({&T, Site, to_vector<2>(E.assumptions()), Load});
  return Load;
}

Value *Expander::integer(const Affine &E, unsigned Bits) {
  IntegerType *Ty = B.getIntNTy(Bits);
  Value *Sum = ConstantInt::getSigned(Ty, E.constant());
  for (auto [T, Factor] : E.parts()) {
    Value *V = term(*T, E);
    if (T->Ty->isPointerTy())
      V = B.CreatePtrToInt(V, B.getInt64Ty());
    V = B.CreateSExt(V, Ty);
    Sum = B.CreateAdd(
        Factor == 1 ? V : B.CreateMul(V, ConstantInt::getSigned(Ty, Factor)),
        Sum);
  }
  return Sum;
}

Value *Expander::pointer(const Affine &E) {
  const Term *Start = pointerIn(E);
  if (!Start)
    return B.CreateIntToPtr(integer(E), B.getPtrTy());
  Value *Base = term(*Start, E);
  return B.CreatePtrAdd(Base, integer(E - Affine(*Start)));
}

Value *Expander::atLeast(const Affine &E, int64_t Min) {
  Value *Exact = integer(
      E, E.minimum() >= INT64_MIN && E.maximum() <= INT64_MAX ? 64 : 128);
  return B.CreateICmpSGE(Exact, ConstantInt::getSigned(Exact->getType(), Min));
}

const Term *Expander::termOf(LoadInst *Load) const {
  auto Place = find_if(Loads, [&](const Added &A) { return A.Load == Load; });
  return Place == Loads.end() ? nullptr : Place->T;
}
