//===- Vectorizers.cpp - What the vectorizers may do with a loop ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/fp/Vectorizers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace spwave;

using Instructions = SmallSetVector<Instruction *, 16>;

namespace {
/// Keeps the remarks of a scope from the user's terminal.
class Silence {
public:
  explicit Silence(LLVMContext &Context)
      : Context(Context), Usual(Context.getDiagnosticHandler()) {
    Context.setDiagnosticHandler(std::make_unique<Sink>());
  }
  ~Silence() {
    Context.setDiagnosticHandler(std::move(Usual), /*RespectFilters=*/true);
  }

private:
  struct Sink : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
  };

  LLVMContext &Context;
  std::unique_ptr<DiagnosticHandler> Usual;
};
} // namespace

LoopHeaders spwave::findVectorizedLoops(Function &F,
                                        FunctionAnalysisManager &Analyses) {
  ValueToValueMapTy Map;
  Function *Trial = CloneFunction(&F, Map);
  Trial->setName("spwave.trial");
  stripDebugInfo(*Trial);
  SmallVector<std::pair<const BasicBlock *, WeakVH>> Headers;
  for (const Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (L->isInnermost())
      Headers.emplace_back(L->getHeader(), Map[L->getHeader()]);
  Map.clear();

  FunctionPassManager Passes;
  cantFail(PassBuilder().parsePassPipeline(
      Passes,
      "float2int,lower-constant-intrinsics,loop(loop-rotate),loop-vectorize"));
  {
    Silence Meanwhile(F.getContext());
    Passes.run(*Trial, Analyses);
  }

  // The scalar loop stays behind, and is marked, unless nothing is left for it.
  LoopHeaders Vectorized;
  const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(*Trial);
  for (auto &[Header, Copy] : Headers)
    if (const Loop *L = Loops.getLoopFor(cast_or_null<BasicBlock>(Copy));
        !L || !L->isInnermost() ||
        getBooleanLoopAttribute(L, "llvm.loop.isvectorized"))
      Vectorized.insert(Header);
  Analyses.clear(*Trial, Trial->getName());
  Trial->eraseFromParent();
  return Vectorized;
}

/// Adds to \p Found all that \p Neighbours leads to within their block.
template <typename Range>
static void closeOver(Instructions &Found, Range (*Neighbours)(Instruction *)) {
  for (size_t Done = 0; Done < Found.size(); ++Done)
    for (Value *V : Neighbours(Found[Done]))
      if (auto *Next = dyn_cast<Instruction>(V);
          Next && !isa<PHINode>(Next) &&
          Next->getParent() == Found.front()->getParent())
        Found.insert(Next);
}

static auto usersOf(Instruction *I) { return I->users(); }
static auto operandsOf(Instruction *I) { return I->operand_values(); }

bool spwave::mayBeBundled(Instruction &I,
                          function_ref<bool(Instruction &)> IsAlike) {
  Instructions Later, Earlier;
  Later.insert(&I);
  Earlier.insert(&I);
  closeOver(Later, usersOf);
  closeOver(Earlier, operandsOf);

  // A tree of vectors grows from the operands of one instruction, from stores
  // to one array, or from values that are used in other blocks.
  auto SeedOf = [](Instruction &End) -> const Value * {
    if (auto *Store = dyn_cast<StoreInst>(&End))
      return getUnderlyingObject(Store->getPointerOperand());
    return End.isUsedOutsideOfBlock(End.getParent()) ||
                   any_of(End.users(), IsaPred<PHINode>)
               ? End.getParent()
               : nullptr;
  };
  SmallPtrSet<const Value *, 4> Seeds;
  for (Instruction *End : Later)
    if (const Value *Seed = SeedOf(*End))
      Seeds.insert(Seed);
  Instructions Trees = Later;
  for (Instruction &End : *I.getParent())
    if (!isa<PHINode>(End) && Seeds.contains(SeedOf(End)))
      Trees.insert(&End);
  closeOver(Trees, operandsOf);
  return any_of(Trees, [&](Instruction *Other) {
    return Other->getType() == I.getType() && !Later.contains(Other) &&
           !Earlier.contains(Other) && IsAlike(*Other);
  });
}

bool spwave::isAccumulated(Instruction &I, const Loop &L) {
  Instructions Reached;
  Reached.insert(&I);
  for (size_t Done = 0; Done < Reached.size(); ++Done)
    for (User *U : Reached[Done]->users()) {
      auto *Next = cast<Instruction>(U);
      if (!L.contains(Next))
        continue;
      if (Next == &I)
        return true;
      if (Next->getType()->isFPOrFPVectorTy())
        Reached.insert(Next);
    }
  return false;
}

Strides::Strides(const Loop &L, ScalarEvolution &SE) {
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I :
         make_filter_range(*Block, IsaPred<LoadInst, StoreInst>)) {
      const SCEV *Address = SE.getSCEV(getLoadStorePointerOperand(&I));
      if (SE.isLoopInvariant(Address, &L))
        continue;
      // The vectorizer checks at run time that a narrow subscript does not
      // wrap.
      PredicatedScalarEvolution Checked(SE, const_cast<Loop &>(L));
      const SCEVAddRecExpr *Places =
          Checked.getAsAddRec(getLoadStorePointerOperand(&I));
      if (!Places || Places->getLoop() != &L) {
        Irregular = true;
        continue;
      }
      const SCEV *Step = Places->getStepRecurrence(SE);
      const SCEV *Element =
          SE.getSizeOfExpr(Step->getType(), getLoadStoreType(&I));
      if (Step == SE.getNegativeSCEV(Element))
        Backward = true;
      else
        Skipping |= Step != Element;
    }
}
