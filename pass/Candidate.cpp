//===- Candidate.cpp - A loop that has been accepted ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Candidate.h"

#include "analysis/Candidates.h"
#include "analysis/Effects.h"
#include "analysis/Refusal.h"
#include "analysis/Variation.h"
#include "analysis/fp/SameBits.h"
#include "pass/Flags.h"
#include "pass/Steering.h"
#include "transforms/Generated.h"

#include "llvm/Analysis/ScalarEvolution.h"

using namespace llvm;
using namespace spwave;

/// Each loop takes time in proportion to the size of its function.
static constexpr unsigned MaxLoopsPerFunction = 500;

static Error checkEligible(const Loop &L, LoopKind Kind, const Options &Chosen,
                           FunctionAnalysisManager &Analyses) {
  Function &F = *L.getHeader()->getParent();
  if (Error E = checkWanted(L, Chosen))
    return E;
  if (Error E = checkFunction(F))
    return E;
  if (Error E = checkEffects(L, Analyses.getResult<LoopAnalysis>(F),
                             Analyses.getResult<DominatorTreeAnalysis>(F)))
    return E;
  if (Kind == LoopKind::Dense &&
      !canBeLarge(L, Analyses.getResult<ScalarEvolutionAnalysis>(F)))
    return refuse(Reason::FewIterations);
  return Error::success();
}

static Expected<Candidate> plan(OutlinedLoop Outlined, const Options &Chosen) {
  if (Error E = checkInnerLoopsWanted(Outlined.K))
    return E;
  Candidate C = {
      std::make_unique<OutlinedLoop>(std::move(Outlined)), nullptr, {}, {}};
  if (Error E = makePlan(C.Outlined->K, Chosen.Planning).moveInto(C.ThePlan))
    return E;
  if (Error E = checkAddressSanitizer(*C.ThePlan))
    return E;
  if (Error E = makeSketch(*C.ThePlan).moveInto(C.Inspector))
    return E;
  return C;
}

/// Sets \p Outlines if \p L gets as far as a kernel.
static Expected<Candidate> analyse(const Loop &L, LoopKind Kind,
                                   const Options &Chosen, SameBits &Rounding,
                                   FunctionAnalysisManager &Analyses,
                                   bool &Outlines) {
  if (Error E = checkEligible(L, Kind, Chosen, Analyses))
    return E;
  Expected<Pins> Pinned = Rounding.choosePins(L);
  Expected<OutlinedLoop> Outlined = outlineLoop(
      L, Analyses.getResult<DominatorTreeAnalysis>(*L.getHeader()->getParent()),
      Kind == LoopKind::Dense, Pinned ? &*Pinned : nullptr);
  Outlines = static_cast<bool>(Outlined);
  Expected<Candidate> C =
      Outlined ? plan(std::move(*Outlined), Chosen) : Outlined.takeError();
  // A remedy for its rounding is of use only if nothing else is in the way.
  if (!C)
    consumeError(Pinned.takeError());
  else if (Error E = std::move(Pinned).moveInto(C->Pinned))
    return E;
  return C;
}

namespace {
/// Why a loop is looked at, given what has become of the loop around it.
enum class Interest : uint8_t {
  Any,
  Sparse,  ///< It is part of a row, and too short to matter if it is dense.
  Standby, ///< It takes over if the dense nest around it has too few rows.
};

/// Headers outlive the analyses, which are made anew after each change.
struct Worklist {
  template <typename Loops> void add(Loops &&Inner, Interest Why) {
    for (Loop *L : Inner)
      Pending.emplace_back(L->getHeader(), Why);
  }
  SmallVector<std::pair<BasicBlock *, Interest>> Pending;
};
} // namespace

static bool isWanted(LoopKind Kind, Interest Why) {
  if (Kind == LoopKind::Dense)
    return Why != Interest::Sparse;
  return Why != Interest::Standby &&
         (Kind == LoopKind::Sparse || Kind == LoopKind::CallsHelper);
}

/// Queues the loops that are candidates even though \p L has been accepted.
static void addRivals(const Loop &L, const Kernel &K, Variations &Varying,
                      Worklist &Work) {
  bool Repeats = K.Dense && repeatsItself(L, Varying);
  Work.add(make_filter_range(reverse(L),
                             [&](Loop *Inner) {
                               return K.Dense
                                          ? Repeats || !Inner->isInnermost()
                                          : mayBeSweepOfItsOwn(*Inner, Varying);
                             }),
           K.Dense ? Interest::Standby : Interest::Sparse);
}

bool spwave::forEachCandidate(Function &F, FunctionAnalysisManager &Analyses,
                              const Options &Chosen, const Compilation &Around,
                              LoopVisitor Visit) {
  if (F.isDeclarationForLinker() || F.hasOptNone() || F.isPresplitCoroutine() ||
      F.hasFnAttribute(GeneratedTag))
    return false;

  Worklist Work;
  Work.add(Analyses.getResult<LoopAnalysis>(F), Interest::Any);
  std::optional<Variations> Varying;
  SameBits Rounding(Around, Analyses);
  bool Changed = false;
  for (unsigned Seen = 0; !Work.Pending.empty(); ++Seen) {
    auto [Header, Why] = Work.Pending.pop_back_val();
    Loop &L = *Analyses.getResult<LoopAnalysis>(F).getLoopFor(Header);
    if (Seen == MaxLoopsPerFunction) {
      Visit(L, refuse(Reason::TooManyLoops));
      break;
    }
    if (getBooleanLoopAttribute(&L, TransformedTag))
      continue;
    if (!Varying)
      Varying.emplace(Analyses.getResult<ScalarEvolutionAnalysis>(F));
    LoopKind Kind = classifyLoop(L, *Varying);
    if (!isWanted(Kind, Why)) {
      if (Why != Interest::Standby)
        Work.add(reverse(L), Kind == LoopKind::Row ? Interest::Sparse : Why);
      continue;
    }

    if (Around.BeforeLinkTime) {
      Error Unwanted = checkWanted(L, Chosen);
      Visit(L, Unwanted ? std::move(Unwanted) : refuse(Reason::LinkTime));
      continue;
    }

    bool Outlines = false;
    Expected<Candidate> Result =
        analyse(L, Kind, Chosen, Rounding, Analyses, Outlines);
    if (!Result && Why == Interest::Standby) {
      consumeError(Result.takeError());
      continue;
    }
    if (!Result) {
      Work.add(reverse(L), Why);
      // A loop that only might have been a candidate deserves no remark.
      handleAllErrors(Result.takeError(), [&](std::unique_ptr<Refusal> R) {
        if (Kind == LoopKind::CallsHelper ? Outlines
                                          : R->reason() != Reason::NotSparse)
          Visit(L, Error(std::move(R)));
      });
      continue;
    }
    if (Why != Interest::Standby)
      addRivals(L, Result->Outlined->K, *Varying, Work);
    if (Visit(L, std::move(Result))) {
      Changed = true;
      Varying.reset();
      Analyses.invalidate(F, PreservedAnalyses::none());
    }
  }
  return Changed;
}
