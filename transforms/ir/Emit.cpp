//===- Emit.cpp - Small shapes of control flow ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/ir/Emit.h"

#include "analysis/kernel/LLVMCompat.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

/// Moves \p B and keeps its debug location.
static void moveBefore(IRBuilderBase &B, Instruction *I) {
  DebugLoc Location = B.getCurrentDebugLocation();
  B.SetInsertPoint(I);
  B.SetCurrentDebugLocation(Location);
}

void spwave::emitIf(IRBuilderBase &B, Value *Condition,
                    function_ref<void()> Then) {
  Instruction *Rest = &*B.GetInsertPoint();
  moveBefore(B, SplitBlockAndInsertIfThen(Condition, Rest->getIterator(),
                                          /*Unreachable=*/false));
  Then();
  moveBefore(B, Rest);
}

void spwave::emitRarely(IRBuilderBase &B, Value *Condition,
                        function_ref<void()> Then) {
  BasicBlock *From = B.GetInsertBlock();
  emitIf(B, Condition, Then);
  From->getTerminator()->setMetadata(
      LLVMContext::MD_prof,
      MDBuilder(B.getContext()).createUnlikelyBranchWeights());
}

BasicBlock *spwave::emitLabel(IRBuilderBase &B, const Twine &Name) {
  BasicBlock *Block =
      B.GetInsertBlock()->splitBasicBlock(B.GetInsertPoint(), Name);
  moveBefore(B, &Block->front());
  return Block;
}

void spwave::emitEscape(IRBuilderBase &B, Value *Condition,
                        BasicBlock *Target) {
  Instruction *Rest = &*B.GetInsertPoint();
  SplitBlockAndInsertIfThen(
      Condition, Rest->getIterator(), /*Unreachable=*/false,
      MDBuilder(B.getContext()).createUnlikelyBranchWeights(), nullptr, nullptr,
      Target);
  moveBefore(B, Rest);
}

void spwave::emitRepeat(IRBuilderBase &B, Value *Condition, BasicBlock *Label) {
  BasicBlock *Latch = B.GetInsertBlock();
  emitEscape(B, Condition, Label);
  Latch->getTerminator()->setMetadata(LLVMContext::MD_prof, nullptr);
}

void spwave::emitLoop(IRBuilderBase &B, Value *Begin, Value *End,
                      const Twine &Name, function_ref<void(Value *)> Body) {
  emitIf(B, B.CreateICmpULT(Begin, End), [&] {
    auto [First, Count] = SplitBlockAndInsertSimpleForLoop(
        B.CreateNUWSub(End, Begin), B.GetInsertPoint());
    First->getParent()->setName(Name + ".loop");
    moveBefore(B, &*First);
    Body(B.CreateNUWAdd(Begin, Count, Name));
  });
}

void spwave::emitInline(IRBuilderBase &B, Function &Callee,
                        ArrayRef<Value *> Arguments) {
  Instruction *Rest = &*B.GetInsertPoint();
  InlineFunctionInfo Info;
  if (!InlineFunction(*B.CreateCall(&Callee, Arguments), Info,
                      /*MergeAttributes=*/true)
           .isSuccess())
    report_fatal_error("spwave: a kernel cannot be inlined");
  moveBefore(B, Rest);
}

AllocaInst *spwave::emitVariable(IRBuilderBase &B, Type *Ty,
                                 const Twine &Name) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Ty, nullptr, Name);
}

void spwave::emitPrefetch(IRBuilderBase &B, Value *Address, int64_t Offset) {
  // For reading, into the nearest cache, of data.
  B.CreateIntrinsic(Intrinsic::prefetch, {B.getPtrTy()},
                    {B.CreatePtrAdd(Address, B.getInt64(Offset)), B.getInt32(0),
                     B.getInt32(3), B.getInt32(1)});
}

void spwave::addAliasScope(Instruction &I, Metadata *Scope,
                           ArrayRef<Metadata *> Others) {
  auto Add = [&](unsigned Kind, ArrayRef<Metadata *> Scopes) {
    if (!Scopes.empty())
      I.setMetadata(Kind,
                    MDNode::concatenate(I.getMetadata(Kind),
                                        MDNode::get(I.getContext(), Scopes)));
  };
  Add(LLVMContext::MD_alias_scope, Scope);
  Add(LLVMContext::MD_noalias, Others);
}

Value *spwave::emitTrapTest(IRBuilderBase &B, Instruction &Division) {
  Type *Ty = Division.getType();
  for (Use &Operand : Division.operands())
    if (!isa<Constant>(Operand))
      Operand = B.CreateFreeze(Operand);
  Value *Traps = B.CreateIsNull(Division.getOperand(1));
  if (is_contained({Instruction::SDiv, Instruction::SRem},
                   Division.getOpcode())) {
    Constant *Least = ConstantInt::get(
        Ty, APInt::getSignedMinValue(Ty->getScalarSizeInBits()));
    Value *IsLeast = B.CreateICmpEQ(Division.getOperand(0), Least);
    Value *Negates =
        B.CreateICmpEQ(Division.getOperand(1), Constant::getAllOnesValue(Ty));
    Traps = B.CreateOr(Traps, B.CreateAnd(IsLeast, Negates));
  }
  return Ty->isVectorTy() ? B.CreateOrReduce(Traps) : Traps;
}

void spwave::dropAssumptions(Instruction &I, ArrayRef<unsigned> Keep) {
  I.dropUBImplyingAttrsAndUnknownMetadata(Keep);
  I.dropPoisonGeneratingAnnotations();
}

void spwave::spellOutSums(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I); Or && Or->isDisjoint())
      ReplaceInstWithInst(
          Or, BinaryOperator::CreateAdd(Or->getOperand(0), Or->getOperand(1)));
}
