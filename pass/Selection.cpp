//===- Selection.cpp - Which loops of a function are tried ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Selection.h"
#include "analysis/legality/Effects.h"
#include "pass/Annotations.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Generated.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

bool spwave::mayChange(const Function &F) {
  return !F.isDeclarationForLinker() && !F.hasOptNone() &&
         !F.isPresplitCoroutine() && !F.hasFnAttribute(GeneratedTag);
}

LoopSelector::LoopSelector(Function &F, FunctionAnalysisManager &Analyses,
                           bool BeforeLinkTime)
    : F(F), Analyses(Analyses), BeforeLinkTime(BeforeLinkTime) {
  if (mayChange(F))
    add(Analyses.getResult<LoopAnalysis>(F), Candidate::Any);
}

static bool isWanted(LoopKind Kind, Candidate::Interest Why) {
  if (Kind == LoopKind::Dense)
    return Why != Candidate::Sparse;
  return Why != Candidate::Standby &&
         (Kind == LoopKind::Sparse || Kind == LoopKind::CallsHelper);
}

std::optional<Candidate> LoopSelector::next() {
  while (!Pending.empty()) {
    auto [Next, Why] = Pending.pop_back_val();
    Loop &L = *Next;
    if (getBooleanLoopAttribute(&L, TransformedTag))
      continue;
    if (!Varying)
      Varying.emplace(Analyses.getResult<ScalarEvolutionAnalysis>(F));
    LoopKind Kind = classifyLoop(L, *Varying);
    if (isWanted(Kind, Why))
      return Candidate{L, Kind, Why};
    if (Why != Candidate::Standby)
      add(reverse(L), Kind == LoopKind::Row ? Candidate::Sparse : Why);
  }
  return std::nullopt;
}

/// Whether the program's own malloc or one of its kin may call \p F.
static bool isPartOfAllocator(const Function &F) {
  SmallSetVector<const Function *, 8> Reached;
  for (StringRef Name : {"malloc", "calloc", "realloc", "free", "aligned_alloc",
                         "memalign", "posix_memalign"})
    if (const Function *Own = F.getParent()->getFunction(Name))
      Reached.insert(Own);
  for (size_t Done = 0; Done < Reached.size(); ++Done)
    for (const Instruction &I : instructions(Reached[Done]))
      if (const auto *Call = dyn_cast<CallBase>(&I)) {
        if (Call->getCalledFunction())
          Reached.insert(Call->getCalledFunction());
        else if (F.hasAddressTaken())
          return true;
      }
  return Reached.contains(&F);
}

/// Refuses \p F for its target, or for a sanitizer that needs one thread.
static Error checkFunction(const Function &F) {
  if (!hasRuntime(*F.getParent()))
    return refuse(Reason::Target);
  for (StringRef Name : {"sanitize_thread", "sanitize_memory", "sanitize_type",
                         "sanitize_realtime", "sanitize_numerical_stability"})
    if (Attribute::isExistingAttribute(Name) &&
        F.hasFnAttribute(Attribute::getAttrKindFromName(Name)))
      return refuse(Reason::Sanitizer);
  if (F.hasGC())
    return refuse(Reason::Unsupported, nullptr, "garbage collection");
  // The runtime allocates.
  if (isPartOfAllocator(F))
    return refuse(Reason::Unsupported, nullptr, "the program's own malloc");
  return Error::success();
}

/// By the counts of -fprofile-use. Samples would not show a loop to be cold.
bool LoopSelector::isColdByCounts(const Loop &L) const {
  const auto *Summary =
      Analyses.getResult<ModuleAnalysisManagerFunctionProxy>(F)
          .getCachedResult<ProfileSummaryAnalysis>(*F.getParent());
  if (!Summary || !Summary->hasInstrumentationProfile() || !F.hasProfileData())
    return false;
  auto &Counts = Analyses.getResult<BlockFrequencyAnalysis>(F);
  // The time of a call is not in the counts.
  return all_of(L.blocks(), [&](const BasicBlock *Block) {
    return any_of(*Block, isHelperCall)
               ? Counts.getBlockProfileCount(Block) == 0U
               : Summary->isColdBlock(Block, &Counts);
  });
}

Error LoopSelector::checkEligible(const Candidate &C,
                                  const Options &Chosen) const {
  if (Error E = checkWanted(C.L, Chosen))
    return E;
  if (BeforeLinkTime)
    return refuse(Reason::LinkTime);
  if (Error E = checkFunction(F))
    return E;
  if (isColdByCounts(C.L))
    return refuse(Reason::Cold);
  if (Error E = checkEffects(C.L, Analyses.getResult<LoopAnalysis>(F),
                             Analyses.getResult<DominatorTreeAnalysis>(F)))
    return E;
  if (C.Kind == LoopKind::Dense && !canBeLarge(C.L, Varying->evolution()))
    return refuse(Reason::FewIterations);
  return Error::success();
}

void LoopSelector::accept(const Candidate &C, const Kernel &K) {
  if (C.Why == Candidate::Standby)
    return;
  bool Repeats = K.Dense && repeatsItself(C.L, *Varying);
  auto MayBeCheaper = [&](Loop *Inner) {
    return K.Dense ? Repeats || (!Inner->isInnermost() &&
                                 mayHaveMoreRows(*Inner, Varying->evolution()))
                   : mayBeSweepOfItsOwn(*Inner, *Varying);
  };
  add(make_filter_range(reverse(C.L), MayBeCheaper),
      K.Dense ? Candidate::Standby : Candidate::Sparse);
}

bool LoopSelector::reject(const Candidate &C, Reason Why) {
  if (C.Why == Candidate::Standby)
    return false;
  // The linker will look at the whole nest, and a cold one is cold throughout.
  if (BeforeLinkTime || Why == Reason::Cold)
    return true;
  add(reverse(C.L), C.Why);
  // With its helpers inlined, it has turned out to be no candidate.
  return Why != Reason::NotSparse;
}
