//===- Plan.cpp - How a loop is to be parallelized ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/plan/Plan.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/legality/Effects.h"
#include "analysis/plan/SparseArrays.h"
#include "analysis/plan/Strategies.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

bool ArrayPlan::has(const Instruction *I) const {
  return any_of(Accesses, [&](const Access *A) { return A->At == I; });
}

Plan::Plan(const Kernel &K, SmallVector<Access> TheAccesses)
    : K(K), Accesses(std::move(TheAccesses)), Flow(*K.Body),
      Carried(classifyCarried(K, Flow)), Dataflow(K, Accesses, Carried, Flow),
      Model(K, Dataflow, Flow), Dom(Model), Verified(Dom) {
  for (const Access &A : Accesses) {
    auto Place = std::ranges::find(Arrays, A.Base, &ArrayPlan::Base);
    ArrayPlan &Array =
        Place == Arrays.end() ? Arrays.emplace_back(A.Base) : *Place;
    Array.Accesses.push_back(&A);
    if (A.Writes)
      Array.How = ArrayPlan::Traced;
  }
  SetsErrno = any_of(instructions(*K.Body), [](const Instruction &I) {
    return effectOf(I) == Effect::SetsErrno;
  });
}

bool Plan::isSpeculatedExit(const Marker &Exit) const {
  return Dataflow.isUnavailable(&Exit);
}

bool Plan::hasSpeculatedExit() const {
  return any_of(findMarkers(*K.Body, Marker::ExitIf),
                [&](Marker *Exit) { return isSpeculatedExit(*Exit); });
}

ArrayPlan::Treatment Plan::inspection() const {
  ArrayPlan::Treatment Dearest = ArrayPlan::Direct;
  for (const ArrayPlan &A : Arrays)
    Dearest = std::max(Dearest, A.How);
  return Dearest;
}

SmallVector<Value *, 2> Plan::basesOf(ArrayPlan::Treatment How) const {
  SmallVector<Value *, 2> Bases;
  for (const ArrayPlan &A : Arrays)
    if (A.How == How)
      Bases.push_back(A.Base);
  return Bases;
}

bool Plan::hasNoDependences() const {
  return all_of(Arrays, [](const ArrayPlan &A) {
    return A.isCopied() || isIndependent(A);
  });
}

bool Plan::writesNothing() const {
  return !K.NumPromoted && findMarkers(*K.Body, Marker::ExitIf).empty() &&
         none_of(Accesses, [](const Access &A) { return A.Writes; });
}

const ScratchArray *Plan::audited() const {
  for (const ArrayPlan &A : Arrays)
    if (A.Scratch && A.Scratch->Audited)
      return &*A.Scratch;
  return nullptr;
}

SmallVector<Family, 2> Plan::families() const {
  if (!Tiled)
    return {hasNoDependences() ? Family::Independent : Family::Wavefronts};
  SmallVector<Family, 2> All;
  if (Histograms)
    All.push_back(Family::Privatization);
  if (has(ArrayPlan::Serial))
    All.push_back(Family::Fission);
  if (Closed && !Flow.Loops.empty())
    All.push_back(Family::Nests);
  if (K.numCarried())
    All.push_back(Family::Reductions);
  if (All.empty())
    All.push_back(Family::Independent);
  return All;
}

StringRef spwave::familyName(Family F) {
  constexpr std::array Names = {"wavefronts",    "independent", "reductions",
                                "privatization", "fission",     "nests"};
  return Names[to_underlying(F)];
}

using Strategy = Error(Plan &, const PlanOptions &);

static Expected<std::unique_ptr<Plan>> attempt(Strategy &Complete,
                                               const Kernel &K,
                                               ArrayRef<Access> Accesses,
                                               const PlanOptions &Options) {
  auto P = std::make_unique<Plan>(K, to_vector(Accesses));
  if (Error E = Complete(*P, Options))
    return E;
  for (Family F : P->families())
    if (is_contained(Options.Disabled, F))
      return refuse(Reason::Disabled, nullptr, ("no-" + familyName(F)).str());
  return P;
}

Expected<std::unique_ptr<Plan>> spwave::makePlan(const Kernel &K,
                                                 const PlanOptions &Options) {
  Expected<SmallVector<Access>> Accesses = collectAccesses(K);
  if (!Accesses)
    return Accesses.takeError();
  SmallVector<Strategy *, 3> Strategies = {planAffine, planTiled};
  if (!K.Dense)
    Strategies.push_back(planWavefront);

  // The reason that is given is that of the strategy which suits the loop.
  std::unique_ptr<Refusal> Why;
  for (Strategy *Complete : Strategies) {
    Expected<std::unique_ptr<Plan>> P =
        attempt(*Complete, K, *Accesses, Options);
    if (P)
      return P;
    handleAllErrors(P.takeError(), [&](std::unique_ptr<Refusal> Latest) {
      if (!Why || (Why->reason() != Reason::Disabled && !K.Dense))
        Why = std::move(Latest);
    });
    if (K.Dense && Why->reason() != Reason::NotAffine &&
        Why->reason() != Reason::EarlyExit)
      break;
  }
  return Error(std::move(Why));
}
