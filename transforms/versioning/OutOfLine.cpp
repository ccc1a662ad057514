//===- OutOfLine.cpp - Keeps a dispatch from the linker's sight -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/versioning/OutOfLine.h"
#include "analysis/kernel/ControlFlow.h"

#include "analysis/kernel/LLVMCompat.h"
#include "transforms/ir/Generated.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;
using namespace spwave;

/// About how many instructions of a dispatch stay behind.
static constexpr int RemainingInstructions = 13;

/// What the inliner counts for \p Call, when it weighs the function that has
/// it.
static void setInlineCost(CallBase &Call, int Cost) {
  Call.addFnAttr(
      Attribute::get(Call.getContext(), "call-inline-cost", itostr(Cost)));
}

CallInst *spwave::confine(CallInst *Call, const Value *Address) {
  Call->setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly());
  Call->addFnAttr(Attribute::NoCallback);
  setInlineCost(*Call, 0);
  for (const Use &Argument : Call->args())
    if (Argument == Address) {
      Call->addParamAttr(Argument.getOperandNo(),
                         notCaptured(Call->getContext()));
      Call->addParamAttr(Argument.getOperandNo(), Attribute::ReadNone);
    }
  return Call;
}

/// The threads, and all copies of a pointer, are gone when \p Call returns. Its
/// callee is never inlined, so nothing can tell that there have been any.
static void inheritEffects(CallBase &Call, ArrayRef<const Value *> Returned) {
  Function &Parent = *Call.getFunction(), &Own = *Call.getCalledFunction();
  Own.removeFnAttr(Attribute::AlwaysInline);
  Own.addFnAttr(Attribute::NoInline);
  Own.addFnAttr(GeneratedTag);
  Own.setMemoryEffects(Parent.getMemoryEffects() |
                       MemoryEffects::inaccessibleOrArgMemOnly());
  for (auto [Parameter, Passed] : zip_equal(Own.args(), Call.args())) {
    const auto *Source = dyn_cast<Argument>(getUnderlyingObject(Passed));
    if (!Passed->getType()->isPointerTy() || !Source ||
        is_contained(Returned, Source))
      continue;
    if (Source->hasNoCaptureAttr())
      Parameter.addAttr(notCaptured(Own.getContext()));
    if (Source->onlyReadsMemory())
      Parameter.addAttr(Attribute::ReadOnly);
  }
}

bool spwave::moveOutOfLine(BasicBlock *First, ArrayRef<BasicBlock *> Ends,
                           ArrayRef<const Value *> Returned) {
  BlockSet Blocks = blocksBefore(First, Ends);
  CodeExtractorAnalysisCache Cache(*First->getParent());
  Function *Own = CodeExtractor(Blocks.getArrayRef()).extractCodeRegion(Cache);
  if (!Own)
    return false;
  auto &Call = *cast<CallBase>(Own->user_back());
  Own->setName(Call.getFunction()->getName() + ".spwave.dispatch");
  inheritEffects(Call, Returned);
  setInlineCost(Call, -RemainingInstructions * InlineConstants::getInstrCost());
  return true;
}

static constexpr StringLiteral ConstantTest = "spwave.is.constant";

Value *spwave::emitIsConstant(IRBuilderBase &B, Value *V) {
  CallInst *Call =
      B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                       ConstantTest, B.getInt1Ty(), V->getType()),
                   V);
  Call->setDoesNotAccessMemory();
  Call->setDoesNotThrow();
  Call->addFnAttr(Attribute::WillReturn);
  return Call;
}

bool spwave::lowerConstantTests(Module &M) {
  Function *Test = M.getFunction(ConstantTest);
  if (!Test)
    return false;
  for (User *U : make_early_inc_range(Test->users())) {
    auto *Call = cast<CallInst>(U);
    Call->replaceAllUsesWith(IRBuilder<>(Call).CreateUnaryIntrinsic(
        Intrinsic::is_constant, Call->getArgOperand(0)));
    Call->eraseFromParent();
  }
  Test->eraseFromParent();
  return true;
}
