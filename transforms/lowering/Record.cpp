//===- Record.cpp - What the executor saves for the replay ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/lowering/Record.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Pruning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace spwave;

static constexpr Align LogAlignment = Align::Constant<8>();

static std::pair<Value *, Instruction *> memberFor(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  auto *Phi = dyn_cast<PHINode>(User);
  return {U.get(), Phi ? Phi->getIncomingBlock(U)->getTerminator() : User};
}

Record::Record(const Plan &P) : Carried(P.Carried) {
  for (const Use *U : Carried.Recorded)
    Members.insert(memberFor(*U));
  SmallVector<Type *> Types;
  if (!Carried.Logged)
    Types = map_to_vector(Members, [](Member M) { return M.first->getType(); });
  Layout = StructType::get(P.K.Body->getContext(), Types);
}

static uint64_t bytesInLog(std::pair<Value *, Instruction *> Member) {
  return alignTo(
      Member.second->getDataLayout().getTypeAllocSize(Member.first->getType()),
      LogAlignment);
}

SmallVector<std::pair<BasicBlock *, uint64_t>> Record::entries() const {
  return map_to_vector(Members, [](Member M) {
    return std::pair(M.second->getParent(), bytesInLog(M));
  });
}

void Record::forEachMember(
    ValueToValueMapTy &Map, Value *Address,
    function_ref<void(IRBuilderBase &, Member, Value *)> Use) const {
  if (!Carried.Logged) {
    for (auto [Index, M] : enumerate(Members)) {
      IRBuilder<> B(cast<Instruction>(Map[M.second]));
      Use(B, M, B.CreateStructGEP(Layout, Address, Index));
    }
    return;
  }
  Function &F = *cast<Argument>(Address)->getParent();
  IRBuilder<> B(F.getEntryBlock().getTerminator());
  AllocaInst *Next = emitVariable(B, B.getPtrTy(), "log");
  B.CreateStore(Address, Next);
  for (Member M : Members) {
    B.SetInsertPoint(cast<Instruction>(Map[M.second]));
    Value *Entry = B.CreateLoad(B.getPtrTy(), Next);
    B.CreateStore(B.CreateInBoundsPtrAdd(Entry, B.getInt64(bytesInLog(M))),
                  Next);
    Use(B, M, Entry);
  }
  DominatorTree Dominators(F);
  PromoteMemToReg(Next, Dominators);
}

/// What the member \p V is sure to be aligned to.
static Align alignmentOf(const Value *V, IRBuilderBase &B) {
  return std::min(
      B.GetInsertBlock()->getDataLayout().getABITypeAlign(V->getType()),
      LogAlignment);
}

void Record::save(ValueToValueMapTy &Map, Value *Address) const {
  forEachMember(Map, Address, [&](IRBuilderBase &B, Member M, Value *Place) {
    B.CreateAlignedStore(Map[M.first], Place, alignmentOf(M.first, B));
  });
  for (Instruction *Original : Carried.SerialPart)
    replaceByPoison(*cast<Instruction>(Map[Original]));
}

void Record::restore(ValueToValueMapTy &Map, Value *Address) const {
  DenseMap<Member, Value *> Loaded;
  forEachMember(Map, Address, [&](IRBuilderBase &B, Member M, Value *Place) {
    Loaded[M] =
        B.CreateAlignedLoad(M.first->getType(), Place, alignmentOf(M.first, B));
  });
  for (const Use *U : Carried.Recorded)
    cast<User>(Map[U->getUser()])
        ->setOperand(U->getOperandNo(), Loaded[memberFor(*U)]);
}

StructType *spwave::partialsType(const Plan &P) {
  SmallVector<Type *> Members(2 * P.tallies().size(),
                              P.K.iteration()->getType());
  for (unsigned Index : P.Carried.Reduced)
    Members.push_back(P.K.carried(Index)->getType());
  return StructType::get(P.K.Body->getContext(), Members);
}
