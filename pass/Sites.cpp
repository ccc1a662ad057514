//===- Sites.cpp - Chooses and describes what is measured -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Sites.h"

#include "analysis/advice/CarriedVariables.h"
#include "analysis/kernel/Encoding.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/SourceNames.h"
#include "analysis/kernel/Symbols.h"
#include "analysis/legality/Candidates.h"
#include "analysis/legality/Effects.h"
#include "analysis/legality/Invariance.h"
#include "pass/Selection.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

static LoopName nameAt(const Function &F, const DebugLoc &Where) {
  return {demangle(F.getName()), Where ? Where->getFilename().str() : "",
          Where ? Where.getLine() : 0};
}

LoopName spwave::nameOf(const Loop &L) {
  return nameAt(*L.getHeader()->getParent(), startOf(L));
}

static json::Object describeSite(StringRef Kind, const LoopName &Name) {
  return json::Object{{"kind", Kind},
                      {"function", validText(Name.Function)},
                      {"file", validText(Name.File)},
                      {"line", Name.Line},
                      {"copy", Name.Copy}};
}

static bool makesCalls(const Loop &L) {
  return any_of(L.blocks(),
                [](BasicBlock *Block) { return any_of(*Block, mayRunEvents); });
}

namespace {
class SiteFinder {
public:
  SiteFinder(Function &F, const Verdicts &Decided, bool Advises,
             FunctionAnalysisManager &Analyses)
      : Decided(Decided), Advises(Advises),
        Loops(Analyses.getResult<LoopAnalysis>(F)),
        Dominators(Analyses.getResult<DominatorTreeAnalysis>(F)),
        Varying(Analyses.getResult<ScalarEvolutionAnalysis>(F)) {}

  void visit(Loop &L, bool InTransformed);

  std::vector<Site> Sites;

private:
  std::optional<Verdict> explain(Loop &L);
  void add(Loop &L, const Verdict &Outcome);

  const Verdicts &Decided;
  bool Advises;
  LoopInfo &Loops;
  DominatorTree &Dominators;
  InvarianceCache Varying;
};
} // namespace

/// Why \p L was never a candidate. Nothing if a probe would cost it too much.
std::optional<Verdict> SiteFinder::explain(Loop &L) {
  LoopKind Kind = classifyLoop(L, Varying);
  if (!makesCalls(L) && (!canBeLarge(L, Varying.evolution()) ||
                         (L.isInnermost() && Kind == LoopKind::Row)))
    return std::nullopt;
  Error Why = Kind == LoopKind::AroundSweep
                  ? refuse(Reason::Repeats)
                  : checkEffects(L, Loops, Dominators);
  if (!Why)
    Why = refuse(Kind == LoopKind::Other ? whyNoCandidate(L, Varying)
                                         : Reason::Row);
  return Verdict{nameOf(L), *takeRefusal(std::move(Why))};
}

static json::Array describeCarried(const Loop &L, ScalarEvolution &SE) {
  json::Array All;
  for (const CarriedVariable &V : findCarriedVariables(L, SE))
    All.push_back(json::Object{{"variable", validText(V.Name)},
                               {"kind", V.Kind},
                               {"distance", 1},
                               {"scalar", V.IsScalar},
                               {"from", placeOf(V.Written)},
                               {"to", placeOf(V.Read)}});
  return All;
}

/// A call that gets another address each time may write there.
static bool isTimeLoop(const Loop &L, InvarianceCache &Varying) {
  auto Moves = [&](Value *V) {
    return V->getType()->isPointerTy() && Varying.of(L).varies(V);
  };
  return !L.isInnermost() && repeatsItself(L, Varying) &&
         none_of(L.blocks(), [&](BasicBlock *Block) {
           return any_of(*Block, [&](Instruction &I) {
             return mayRunEvents(I) && any_of(I.operand_values(), Moves);
           });
         });
}

/// How often the bodies of \p L and of the loops in it run. Null if that is not
/// known as \p Outermost starts.
static const SCEV *pointsOf(const Loop &L, const Loop &Outermost,
                            ScalarEvolution &SE) {
  const SCEV *Rounds = SE.getSymbolicMaxBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Rounds) ||
      !SE.isLoopInvariant(Rounds, &Outermost))
    return nullptr;
  const SCEV *One = SE.getOne(Type::getInt64Ty(L.getHeader()->getContext()));
  const SCEV *Each = One;
  for (const Loop *Inner : L) {
    const SCEV *Own = pointsOf(*Inner, Outermost, SE);
    if (!Own)
      return nullptr;
    Each = SE.getAddExpr(Each, Own);
  }
  return SE.getMulExpr(
      SE.getAddExpr(SE.getTruncateOrZeroExtend(Rounds, One->getType()), One),
      Each);
}

/// See Site::Points. Nothing is known of how long a call takes.
static Value *emitPoints(const Loop &L, ScalarEvolution &SE) {
  BasicBlock *Before = L.getLoopPredecessor();
  const SCEV *Points = Before && !makesCalls(L) ? pointsOf(L, L, SE) : nullptr;
  SCEVExpander Expander = makeExpander(SE, "spwave.points");
  return Points && Expander.isSafeToExpandAt(Points, Before->getTerminator())
             ? Expander.expandCodeFor(Points, nullptr, Before->getTerminator())
             : nullptr;
}

void SiteFinder::add(Loop &L, const Verdict &Outcome) {
  const std::optional<Refusal> &Why = Outcome.Refused;
  json::Object Keys =
      describeSite(Why ? "refused" : "transformed", Outcome.Name);
  if (DebugLoc Call = callerOf(L))
    Keys["caller"] = placeOf(Call);
  Keys["reason"] = Why ? validText(Why->message()) : Outcome.Method.str();
  Keys["repeats"] = isTimeLoop(L, Varying);
  if (Why) {
    Keys["tag"] = Why->tag();
    if (Why->location())
      Keys["cause"] = placeOf(Why->location());
  }
  if (Advises)
    Keys["variables"] = describeCarried(L, Varying.evolution());
  Sites.push_back({.Header = L.getHeader(),
                   .Points = emitPoints(L, Varying.evolution()),
                   .IsRefused = Why.has_value(),
                   .Description = std::move(Keys)});
}

void SiteFinder::visit(Loop &L, bool InTransformed) {
  std::optional<Verdict> Outcome;
  if (auto Known = Decided.find(&L); Known != Decided.end())
    Outcome = Known->second;
  else if (!InTransformed)
    Outcome = explain(L);
  bool IsTransformed = Outcome && !Outcome->Refused;
  if (IsTransformed || (Outcome && !InTransformed))
    add(L, *Outcome);
  for (Loop *Inner : L)
    visit(*Inner, InTransformed || IsTransformed);
}

static bool isInSystemHeader(const Function &F) {
  return F.getSubprogram() && isSystemHeader(F.getSubprogram()->getFilename());
}

/// Whether a call of \p Callee may come to a loop.
static bool reachesLoop(Function &Callee, FunctionAnalysisManager &Analyses) {
  SmallSetVector<Function *, 16> Reached;
  Reached.insert(&Callee);
  for (size_t Done = 0; Done < Reached.size(); ++Done) {
    if (!Analyses.getResult<LoopAnalysis>(*Reached[Done]).empty())
      return true;
    for (Instruction &I : instructions(Reached[Done]))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Next = Call->getCalledFunction();
            Next && !Next->isDeclaration())
          Reached.insert(Next);
  }
  return false;
}

static std::optional<Site> siteOfCall(CallBase &Call,
                                      FunctionAnalysisManager &Analyses) {
  Function *Callee = Call.getCalledFunction();
  DebugLoc Where = inUserCode(Call.getDebugLoc());
  if (!Callee || Callee->isDeclaration() || !isInSystemHeader(*Callee) ||
      !Where || Call.isMustTailCall() || !reachesLoop(*Callee, Analyses))
    return std::nullopt;
  return Site{.Start = &Call,
              .Description =
                  describeSite("call", nameAt(*Call.getFunction(), Where))};
}

std::optional<MeasuredFunction>
spwave::findSites(Function &F, const Verdicts &Decided, bool Advises,
                  FunctionAnalysisManager &Analyses) {
  if (!mayChange(F) || F.hasFnAttribute(Attribute::Naked))
    return std::nullopt;
  SiteFinder Finder(F, Decided, Advises, Analyses);
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F))
    Finder.visit(*L, /*InTransformed=*/false);
  MeasuredFunction Result = {&F, std::move(Finder.Sites)};
  Result.Catches = F.callsFunctionThatReturnsTwice();
  for (Instruction &I : instructions(F))
    if (auto *Pad = dyn_cast<LandingPadInst>(&I))
      Result.Catches |= Pad->getNumClauses() != 0;
    else if (auto *Call = dyn_cast<CallBase>(&I))
      if (std::optional<Site> Found = siteOfCall(*Call, Analyses))
        Result.Sites.push_back(std::move(*Found));
  if (Advises)
    Result.Events = findEvents(F);
  if (Result.Sites.empty() && !Advises && !Result.Catches)
    return std::nullopt;
  return Result;
}
