//===- Candidate.cpp - A loop that has been accepted ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Candidate.h"

#include "analysis/Candidates.h"
#include "analysis/Effects.h"
#include "analysis/Refusal.h"
#include "transforms/Generated.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace spwave;

static Error checkFunction(const Function &F) {
  const Triple &Target = F.getParent()->getTargetTriple();
  if (!Target.isOSLinux() || !Target.isLittleEndian() ||
      F.getDataLayout().getPointerSizeInBits() != 64)
    return refuse(Reason::Target);
  for (Attribute::AttrKind Kind :
       {Attribute::SanitizeThread, Attribute::SanitizeMemory,
        Attribute::SanitizeType, Attribute::SanitizeNumericalStability})
    if (F.hasFnAttribute(Kind))
      return refuse(Reason::Sanitizer);
  if (F.hasGC())
    return refuse(Reason::Unsupported, nullptr, "garbage collection");
  return Error::success();
}

static Expected<OutlinedLoop> outline(const Loop &L, const LoopInfo &Loops,
                                      const DominatorTree &Dominators) {
  if (Error E = checkFunction(*L.getHeader()->getParent()))
    return E;
  if (Error E = checkEffects(L, Loops, Dominators))
    return E;
  return outlineLoop(L, Dominators);
}

static Expected<Candidate> analyse(Expected<OutlinedLoop> Outlined,
                                   const PlanOptions &Options) {
  if (!Outlined)
    return Outlined.takeError();
  Candidate C = {
      std::make_unique<OutlinedLoop>(std::move(*Outlined)), nullptr, {}};
  if (Error E = makePlan(C.Outlined->K, Options).moveInto(C.ThePlan))
    return E;
  if (Error E = makeSketch(*C.ThePlan).moveInto(C.Inspector))
    return E;
  return C;
}

bool spwave::forEachCandidate(Function &F, FunctionAnalysisManager &Analyses,
                              const PlanOptions &Options, LoopVisitor Visit) {
  if (F.isDeclarationForLinker() || F.hasOptNone() || F.isPresplitCoroutine() ||
      F.hasFnAttribute(GeneratedTag))
    return false;
  // Headers outlive the analyses, which are made anew after each change.
  SmallVector<BasicBlock *> Pending;
  auto Queue = [&](auto &&Loops) {
    append_range(Pending,
                 map_range(Loops, [](Loop *L) { return L->getHeader(); }));
  };
  Queue(Analyses.getResult<LoopAnalysis>(F));

  bool Changed = false;
  while (!Pending.empty()) {
    LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
    Loop &L = *Loops.getLoopFor(Pending.pop_back_val());
    if (getBooleanLoopAttribute(&L, TransformedTag))
      continue;
    LoopKind Kind =
        classifyLoop(L, Analyses.getResult<ScalarEvolutionAnalysis>(F));
    if (Kind != LoopKind::Sparse && Kind != LoopKind::CallsHelper) {
      Queue(reverse(L));
      continue;
    }
    Expected<OutlinedLoop> Outlined =
        outline(L, Loops, Analyses.getResult<DominatorTreeAnalysis>(F));
    bool Outlines = static_cast<bool>(Outlined);
    Expected<Candidate> Result = analyse(std::move(Outlined), Options);
    if (!Result) {
      Queue(reverse(L));
      // A loop that only might have been sparse deserves no remark.
      handleAllErrors(Result.takeError(), [&](std::unique_ptr<Refusal> R) {
        if (Kind == LoopKind::Sparse ? R->reason() != Reason::NotSparse
                                     : Outlines)
          Visit(L, Error(std::move(R)));
      });
      continue;
    }
    Queue(make_filter_range(reverse(L), [&](Loop *Inner) {
      return mayBeSweepOfItsOwn(*Inner,
                                Analyses.getResult<ScalarEvolutionAnalysis>(F));
    }));
    if (Visit(L, std::move(Result))) {
      Changed = true;
      Analyses.invalidate(F, PreservedAnalyses::none());
    }
  }
  return Changed;
}

DeclarationSweeper::DeclarationSweeper(Module &M)
    : M(M), LastBefore(M.empty() ? nullptr : &M.getFunctionList().back()) {}

DeclarationSweeper::~DeclarationSweeper() {
  if (!LastBefore)
    return;
  for (Function &F : make_early_inc_range(
           make_range(std::next(LastBefore->getIterator()), M.end())))
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();
}
