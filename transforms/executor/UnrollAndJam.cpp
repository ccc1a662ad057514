//===- UnrollAndJam.cpp - Running several steps as one --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/executor/UnrollAndJam.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"
#include <deque>

using namespace llvm;
using namespace spwave;

/// Tells the optimizer that the lanes do not meet during one call.
static void separateLanes(Function &F,
                          ArrayRef<SmallVector<Instruction *>> ByLane) {
  MDBuilder Builder(F.getContext());
  MDNode *Domain = Builder.createAnonymousAliasScopeDomain("spwave.lanes");
  IRBuilder<> B(&F.getEntryBlock().front());
  SmallVector<Metadata *> Scopes;
  for (size_t Lane = 0; Lane < ByLane.size(); ++Lane) {
    Scopes.push_back(Builder.createAnonymousAliasScope(Domain));
    B.CreateNoAliasScopeDeclaration(MDNode::get(F.getContext(), Scopes.back()));
  }
  for (auto [Code, Scope] : zip_equal(ByLane, Scopes)) {
    SmallVector<Metadata *> Others = Scopes;
    erase(Others, Scope);
    for (Instruction *I :
         make_filter_range(Code, IsaPred<LoadInst, StoreInst>)) {
      addAliasScope(*I, Scope, Others);
      // flang gives each dummy argument a type, which holds for one call alone.
      I->setMetadata(LLVMContext::MD_tbaa, nullptr);
    }
  }
}

TemporaryFunction spwave::unrollAndJam(Function &Step, unsigned Lanes,
                                       ArrayRef<SoloRegion> Solos) {
  SmallVector<Type *> Parameters;
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    append_range(Parameters, Step.getFunctionType()->params());
  TemporaryFunction F(createFunction(
      Step, FunctionType::get(Step.getReturnType(), Parameters, false),
      "spwave.lanes"));

  std::deque<ValueToValueMapTy> Maps(Lanes);
  SmallVector<SmallVector<Instruction *>> ByLane(Lanes);
  for (auto [Index, Arg] : enumerate(F->args()))
    Maps[Index / Step.arg_size()][Step.getArg(Index % Step.arg_size())] = &Arg;
  auto Append = [&](BasicBlock *To, unsigned Lane, auto &&Code) {
    for (Instruction &I : Code) {
      Instruction *Copy = ByLane[Lane].emplace_back(I.clone());
      Copy->insertInto(To, To->end());
      Copy->setName(I.getName());
      Maps[Lane][&I] = Copy;
    }
  };
  for (BasicBlock &Block : Step) {
    bool IsSolo = any_of(
        Solos, [&](const SoloRegion &R) { return is_contained(R, &Block); });
    BasicBlock *To = nullptr;
    for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
      if (IsSolo || !To)
        To = BasicBlock::Create(F->getContext(), Block.getName(), F.get());
      Maps[Lane][&Block] = To;
      Append(To, Lane,
             make_range(Block.begin(),
                        IsSolo ? Block.end() : Block.getFirstNonPHIIt()));
    }
    if (IsSolo)
      continue;
    auto End = Block.getTerminator()->getIterator();
    for (unsigned Lane = 0; Lane < Lanes; ++Lane)
      Append(To, Lane, make_range(Block.getFirstNonPHIIt(), End));
    Append(To, 0, make_range(End, Block.end()));
  }
  for (auto [Map, Code] : zip_equal(Maps, ByLane))
    for (Instruction *I : Code)
      RemapInstruction(I, Map,
                       RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  for (const SoloRegion &R : Solos)
    for (unsigned Lane = 1; Lane < Lanes; ++Lane)
      cast<BasicBlock>(Maps[Lane - 1][R.back()])
          ->getTerminator()
          ->setSuccessor(0, cast<BasicBlock>(Maps[Lane][R.front()]));
  separateLanes(*F, ByLane);
  return F;
}
