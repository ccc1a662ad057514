//===- Pinning.cpp - Rewrites operations as their pins say ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/normalize/Pinning.h"

#include "analysis/fp/LoopHints.h"
#include "analysis/fp/Rules.h"
#include "transforms/ir/Generated.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace spwave;

using PinList = SmallVector<std::pair<Instruction *, Pin>>;

static Value *emitFma(IRBuilderBase &B, Value *X, Value *Y, Value *Z) {
  return B.CreateIntrinsic(Intrinsic::fma, {X->getType()}, {X, Y, Z});
}

static Value *emitFusedSum(IRBuilderBase &B, Instruction &Sum, unsigned Side) {
  auto *Product = cast<Instruction>(Sum.getOperand(Side));
  Value *Factor = Product->getOperand(0), *Other = Sum.getOperand(1 - Side);
  if (Sum.getOpcode() == Instruction::FSub) {
    Value *&Subtracted = Side ? Factor : Other;
    Subtracted = B.CreateFNeg(Subtracted);
  }
  return emitFma(B, Factor, Product->getOperand(1), Other);
}

/// \p Winner if it is strictly the better of the two, and else \p Loser.
static Value *emitBetter(IRBuilderBase &B, const Instruction &Extremum,
                         Value *Winner, Value *Loser) {
  bool IsMaximum =
      cast<IntrinsicInst>(Extremum).getIntrinsicID() == Intrinsic::maxnum;
  return B.CreateSelect(IsMaximum ? B.CreateFCmpOGT(Winner, Loser)
                                  : B.CreateFCmpOLT(Winner, Loser),
                        Winner, Loser);
}

Value *spwave::emitPinned(Instruction &I, Pin::Kind How) {
  if (How == Pin::Plain)
    return &I;
  IRBuilder<> B(&I);
  Value *X = I.getOperand(0), *Y = I.getOperand(1);
  switch (How) {
  case Pin::Fused:
    return emitFma(B, X, Y, I.getOperand(2));
  case Pin::Unfused:
    return B.CreateFAdd(B.CreateFMul(X, Y), I.getOperand(2));
  case Pin::FusesLeft:
  case Pin::FusesRight:
    return emitFusedSum(B, I, How == Pin::FusesRight);
  case Pin::Reciprocal:
    return B.CreateFMul(X, B.CreateFDiv(ConstantFP::get(Y->getType(), 1), Y));
  case Pin::FirstIfEqual:
    return B.CreateSelect(B.CreateFCmpUNO(X, X), Y, emitBetter(B, I, Y, X));
  case Pin::LastIfEqual:
    return emitBetter(B, I, X, Y);
  case Pin::Plain:
    break;
  }
  llvm_unreachable("unknown pin");
}

static Value *emitFence(Value *V, Instruction *Before) {
  IRBuilder<> B(Before);
  B.setIsFPConstrained(
      Before->getFunction()->hasFnAttribute(Attribute::StrictFP));
  return B.CreateArithmeticFence(V, V->getType());
}

/// Multiplies \p Product by a one that the optimizer cannot see. If the back
/// end fuses anything, it is then that exact product. A fence around \p Product
/// would do the same, but no loop with a fence in it is vectorized.
static void keepRounded(Instruction &Product) {
  BasicBlock &Entry = Product.getFunction()->getEntryBlock();
  Value *One = emitFence(ConstantFP::get(Product.getType(), 1),
                         &*Entry.getFirstNonPHIOrDbgOrAlloca());
  Value *Rounded = IRBuilder<>(Product.getNextNode()).CreateFMul(&Product, One);
  Product.replaceUsesWithIf(Rounded,
                            [&](Use &U) { return U.getUser() != Rounded; });
}

static void hideOperands(CallBase &Call) {
  if (Call.isIndirectCall())
    Call.addFnAttr(Attribute::NoBuiltin);
  for (Use &Operand : Call.args())
    if (Operand->getType()->isFPOrFPVectorTy())
      Operand = emitFence(Operand, &Call);
}

void spwave::hideConstantArguments(CallBase &Call) {
  for (Use &Operand : Call.args())
    if (isa<ConstantFP>(Operand))
      Operand = emitFence(Operand, &Call);
}

/// The back end reads these as if each instruction of \p F had the flag.
static void dropFastMathAttributes(Function &F) {
  for (StringRef Name :
       {"approx-func-fp-math", "no-infs-fp-math", "no-nans-fp-math",
        "no-signed-zeros-fp-math", "unsafe-fp-math"})
    if (F.hasFnAttribute(Name))
      F.addFnAttr(Name, "false");
}

static void applyPins(PinList Chosen, bool Relaxed) {
  // A sum must find its product before anything comes between them.
  SmallVector<WeakTrackingVH> Replaced;
  for (auto &[I, How] : Chosen) {
    if (isa<FPMathOperator>(I))
      I->copyFastMathFlags(FastMathFlags());
    if (Relaxed)
      dropFastMathAttributes(*I->getFunction());
    if (Value *New = emitPinned(*I, How.How); New != I) {
      I->replaceAllUsesWith(New);
      Replaced.emplace_back(I);
      I = dyn_cast<Instruction>(New);
    }
  }
  for (auto [I, How] : Chosen) {
    if (How.HidesOperands)
      hideOperands(cast<CallBase>(*I));
    if (How.Rounds && I)
      keepRounded(*I);
  }
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
}

static bool hasRelaxed(const FunctionPins &Chosen) {
  return any_of(Chosen, [](auto &Entry) { return isRelaxed(*Entry.first); });
}

void spwave::pinCopy(const FunctionPins &Chosen, ValueToValueMapTy &Map) {
  PinList Copies;
  for (auto [I, How] : Chosen)
    Copies.emplace_back(cast<Instruction>(Map[I]), How);
  applyPins(std::move(Copies), hasRelaxed(Chosen));
}

/// Makes the calls in \p Blocks call the copies of their helpers.
template <typename Range>
static void redirectCalls(Range &&Blocks,
                          const DenseMap<Function *, Function *> &Copies) {
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Copy = Copies.lookup(Call->getCalledFunction()))
          Call->setCalledFunction(Copy);
}

bool spwave::pinOriginal(const Loop &L, const Pins &Chosen) {
  Function *Own = L.getHeader()->getParent();
  auto Helpers = make_filter_range(
      Chosen.ByFunction, [&](auto &Entry) { return Entry.first != Own; });
  DenseMap<Function *, Function *> Copies;
  if (any_of(Helpers, [](auto &Entry) { return hasRelaxed(Entry.second); }))
    for (const auto &[Helper, HelperPins] : Helpers) {
      ValueToValueMapTy Map;
      Function *Copy = Copies[Helper] = CloneFunction(Helper, Map);
      Copy->setName(Helper->getName() + ".spwave.pinned");
      Copy->setLinkage(GlobalValue::InternalLinkage);
      Copy->setComdat(nullptr);
      Copy->addFnAttr(GeneratedTag);
      pinCopy(HelperPins, Map);
    }
  redirectCalls(L.blocks(), Copies);
  for (Function *Copy : make_second_range(Copies))
    redirectCalls(make_pointer_range(*Copy), Copies);

  const FunctionPins &OwnPins = Chosen.ByFunction.find(Own)->second;
  PinList Wanted(make_filter_range(
      OwnPins, [](auto &Entry) { return Entry.second.InOriginal; }));
  applyPins(Wanted, hasRelaxed(OwnPins));
  return !Wanted.empty() || !Copies.empty();
}

void spwave::dropReorderingHints(Function &F) {
  for (BasicBlock &Block : F)
    if (MDNode *Hints =
            Block.getTerminator()->getMetadata(LLVMContext::MD_loop);
        allowsReordering(Hints))
      Block.getTerminator()->setMetadata(
          LLVMContext::MD_loop,
          makePostTransformationMetadata(F.getContext(), Hints,
                                         {"llvm.loop.distribute.",
                                          "llvm.loop.unroll",
                                          "llvm.loop.vectorize."},
                                         {}));
}
