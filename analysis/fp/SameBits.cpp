//===- SameBits.cpp - Makes all copies of a loop round alike --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/fp/SameBits.h"
#include "analysis/fp/Rules.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/legality/Effects.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

/// Helpers that call helpers can multiply without end.
static constexpr unsigned MaxCalls = 1000;

/// Those that constants bear on.
static constexpr std::array FoldingRules = {settleMultiplyAdd,
                                            settleLibraryCall};
static constexpr std::array Rules = {settleMultiplyAdd, settleLibraryCall,
                                     settleContraction, settleExtremum,
                                     settleRecurrence};

bool spwave::isRelaxed(const Instruction &I) {
  // It has no flags. The back end may merge it with a conversion to the
  // integer, and then gives -0 for -0.5.
  if (isa<SIToFPInst, UIToFPInst>(I))
    return I.getFunction()
        ->getFnAttribute("no-signed-zeros-fp-math")
        .getValueAsBool();
  // An intrinsic such as _mm512_reduce_add_pd has flags, and one fixed order.
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!isa<FPMathOperator>(I) ||
      (Call && is_contained({Intrinsic::vector_reduce_fadd,
                             Intrinsic::vector_reduce_fmul},
                            Call->getIntrinsicID())))
    return false;
  // LLVM adds nsz by itself where the sign makes no difference.
  return I.hasAllowReassoc() || I.hasAllowReciprocal() || I.hasApproxFunc() ||
         (I.hasNoSignedZeros() &&
          I.getFunction()->hasFnAttribute("no-signed-zeros-fp-math"));
}

bool Surroundings::contains(const Instruction &I) const {
  return !Candidate || Candidate->contains(&I);
}

const Loop *Surroundings::vectorizedLoopOf(const Instruction &I) const {
  const Loop *L = Loops.getLoopFor(I.getParent());
  return L && IsVectorized(*L) ? L : nullptr;
}

/// Whether a rule may ask if the loop around \p I is vectorized.
static bool dependsOnVectorizer(const Instruction &I,
                                const FloatTarget &Target) {
  if (isRelaxed(I))
    return I.hasAllowReassoc();
  return isContractible(I, Target) || isExtremum(I) ||
         (Target.Architecture == FloatTarget::AArch64 && isMultiplyAdd(I));
}

/// The back end computes with half-precision numbers as floats. It clears the
/// rest of the register only for a constrained operation.
static bool widensHalf(const Instruction &I) {
  return isa<BinaryOperator, FCmpInst, FPExtInst, FPToSIInst, FPToUIInst,
             IntrinsicInst>(I) &&
         !isa<ConstrainedFPIntrinsic>(I) &&
         any_of(I.operand_values(), [](const Value *V) {
           return V->getType()->getScalarType()->isHalfTy();
         });
}

/// Applies the rules to a loop, its helpers and the code that it affects.
class SameBits::Walk {
public:
  Walk(SameBits &Owner, const Loop &L)
      : Owner(Owner), L(L),
        Inlines(any_of(L.blocks(), [](const BasicBlock *Block) {
          return any_of(*Block, isInlinedCall);
        })) {}

  Expected<Pins> run() {
    if (Error E = visit(*L.getHeader()->getParent(), &L))
      return E;
    findReplaceable();
    return std::move(Result);
  }

private:
  Error visit(Function &F, const Loop *Candidate);
  Error settle(Instruction &I, const Surroundings &Here);
  Error enter(CallBase &Call);
  Error checkAffectedCode(const Surroundings &Here) const;
  void findReplaceable();

  SameBits &Owner;
  const Loop &L;
  bool Inlines;
  unsigned Calls = 0;
  Pins Result;
};

Error SameBits::Walk::enter(CallBase &Call) {
  if (++Calls > MaxCalls)
    return refuse(Reason::TooLarge, &Call);
  // A helper may call a function that it is passed.
  for (Value *Operand : Call.operand_values()) {
    auto *Helper = dyn_cast<Function>(Operand);
    if (Helper && !Helper->isDeclaration() &&
        !Result.ByFunction.contains(Helper))
      if (Error E = visit(*Helper, nullptr))
        return E;
  }
  return Error::success();
}

Error SameBits::Walk::settle(Instruction &I, const Surroundings &Here) {
  if (isInlinedCall(I))
    if (Error E = enter(cast<CallBase>(I)))
      return E;
  if (Here.Target.WidensHalvesInGroups && widensHalf(I))
    return refuse(Reason::HalfPrecision, &I);
  if (!isa<FPMathOperator>(I)) {
    if (isRelaxed(I))
      Result.ByFunction[I.getFunction()][&I] = {.InOriginal = true};
    return Error::success();
  }
  Pin Chosen = {.InOriginal = isRelaxed(I)};
  for (Rule *Settle : Rules)
    if (Error E = Settle(I, Here, Chosen))
      return E;
  if (Chosen.changesCode() || (isRelaxed(I) && !Chosen.KeepsFlags))
    Result.ByFunction[I.getFunction()][&I] = Chosen;
  return Error::success();
}

/// A transformed loop is no longer unrolled, and neither are those around it.
/// So the constants that other code would get from that must do no harm.
Error SameBits::Walk::checkAffectedCode(const Surroundings &Here) const {
  Function &F = *L.getHeader()->getParent();
  const Loop *Copied = &L;
  for (const Loop *Outer = L.getParentLoop(); Outer;
       Outer = Outer->getParentLoop())
    if (Here.Constants().mayBeCopied(*Outer))
      Copied = Outer;
  bool Everywhere = mayUnrollFully(*Copied, Here.SE);
  for (BasicBlock &Block : F) {
    if (L.contains(&Block) || !(Everywhere || Copied->contains(&Block)))
      continue;
    for (Instruction &I : Block)
      if (isa<FPMathOperator>(I) && !isRelaxed(I))
        for (Pin Unused; Rule *Settle : FoldingRules)
          if (Error E = Settle(I, Here, Unused))
            return E;
  }
  return Error::success();
}

Error SameBits::Walk::visit(Function &F, const Loop *Candidate) {
  FunctionAnalysisManager &Analyses = Owner.Analyses;
  const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  ScalarEvolution &SE = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  const auto &Library = Analyses.getResult<TargetLibraryAnalysis>(F);
  auto Constants = [&]() -> const LateConstants & {
    return Owner.Constants.try_emplace(&F, F, Loops, SE, Library).first->second;
  };
  auto IsVectorized = [&](const Loop &Own) {
    return Owner.vectorizedLoops(F).contains(Own.getHeader());
  };
  Surroundings Here = {Candidate,
                       Inlines,
                       FloatTarget(F, Owner.Around),
                       Loops,
                       Analyses.getResult<DominatorTreeAnalysis>(F),
                       SE,
                       Library,
                       Constants,
                       IsVectorized};

  Result.ByFunction.try_emplace(&F);
  for (BasicBlock &Block : F)
    if (!Candidate || Candidate->contains(&Block))
      for (Instruction &I : Block)
        if (Error E = settle(I, Here))
          return E;
  return Candidate ? checkAffectedCode(Here) : Error::success();
}

/// Another file's copy of one helper may have inlined the arithmetic of
/// another.
void SameBits::Walk::findReplaceable() {
  auto Helpers = drop_begin(make_first_range(Result.ByFunction));
  if (any_of(Helpers, [](Function *Helper) {
        return any_of(instructions(*Helper), [](const Instruction &I) {
          return isa<FPMathOperator>(I);
        });
      }))
    copy_if(Helpers, std::back_inserter(Result.Replaceable),
            [](Function *Helper) {
              return !Helper->hasExactDefinition() || !Helper->isDSOLocal();
            });
}

const LoopHeaders &SameBits::vectorizedLoops(Function &F) {
  auto [Place, IsNew] = Vectorized.try_emplace(&F);
  if (!IsNew)
    return Place->second;
  FloatTarget Target(F, Around);
  const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  if (any_of(instructions(F), [&](const Instruction &I) {
        const Loop *L = Loops.getLoopFor(I.getParent());
        return L && L->isInnermost() && dependsOnVectorizer(I, Target);
      }))
    Place->second = findVectorizedLoops(F, Analyses);
  return Place->second;
}

Expected<Pins> SameBits::choosePins(const Loop &L) {
  // Later on, the function may no longer be as it would be without SpWave.
  vectorizedLoops(*L.getHeader()->getParent());
  return Walk(*this, L).run();
}
