//===- Record.cpp - What the executor saves for the replay ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/Record.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace spwave;

static std::pair<Value *, Instruction *> memberFor(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  auto *Phi = dyn_cast<PHINode>(User);
  return {U.get(), Phi ? Phi->getIncomingBlock(U)->getTerminator() : User};
}

Record::Record(const Plan &P) : Carried(P.Carried) {
  for (const Use *U : Carried.Recorded)
    Members.insert(memberFor(*U));
  Layout = StructType::get(
      P.K.Body->getContext(),
      map_to_vector(Members, [](Member M) { return M.first->getType(); }));
}

void Record::save(ValueToValueMapTy &Map, Value *Address) const {
  for (auto [Index, M] : enumerate(Members)) {
    IRBuilder<> B(cast<Instruction>(Map[M.second]));
    B.CreateStore(Map[M.first], B.CreateStructGEP(Layout, Address, Index));
  }
  for (Instruction *Original : Carried.Tail) {
    auto *I = cast<Instruction>(Map[Original]);
    I->replaceAllUsesWith(PoisonValue::get(I->getType()));
    I->eraseFromParent();
  }
}

void Record::restore(ValueToValueMapTy &Map, Value *Address) const {
  DenseMap<Member, Value *> Loaded;
  for (auto [Index, M] : enumerate(Members)) {
    IRBuilder<> B(cast<Instruction>(Map[M.second]));
    Loaded[M] = B.CreateLoad(M.first->getType(),
                             B.CreateStructGEP(Layout, Address, Index));
  }
  for (const Use *U : Carried.Recorded)
    cast<User>(Map[U->getUser()])
        ->setOperand(U->getOperandNo(), Loaded[memberFor(*U)]);
}

StructType *spwave::partialsType(const Plan &P) {
  return StructType::get(P.K.Body->getContext(),
                         map_to_vector(P.Carried.Folded, [&](unsigned Index) {
                           return P.K.carried(Index)->getType();
                         }));
}
