//===- Planner.cpp - Chooses among the plans for a loop -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Refusal.h"
#include "analysis/kernel/Verifier.h"
#include "analysis/legality/Effects.h"
#include "analysis/plan/Strategies.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

/// Each with the least overhead that its plans have, in ascending order.
static constexpr std::array Strategies = {
    std::pair(&planAffine, PlanCost::ClosedForm),
    std::pair(&planTiled, PlanCost::Extents),
    std::pair(&planWavefront, PlanCost::Schedule)};

/// How many times its serial part the rest of a tiled loop must cost. For a
/// sparse loop a wavefront is the alternative.
static constexpr unsigned DenseRatio = 3, SparseRatio = 12;

/// A product by rows is worth its threads, and so is a gather that computes.
/// Either becomes a sweep if its two vectors are one.
static bool isWorthInspecting(const Plan &P) {
  auto Computes = [](const Instruction &I) {
    return isa<BinaryOperator, CallInst>(I) && I.getType()->isFPOrFPVectorTy();
  };
  return !P.hasNoDependences() ||
         (!P.Analysis.writesNothing() &&
          (!P.Analysis.Flow.Loops.empty() ||
           (P.Carried.Serial.empty() &&
            any_of(instructions(*P.K.Body), Computes))));
}

/// Names the first variable whose updates must keep their order.
static Error refuseSerialPart(Reason Why, const Plan &P) {
  for (const ArrayPlan &Array : P.Arrays)
    if (Array.How == ArrayPlan::Serial &&
        (Why == Reason::Dependent || P.Carried.Serial.empty()))
      return refuseArray(Why, *Array.Accesses.back(), P.K);
  return P.Carried.Serial.empty()
             ? refuse(Why)
             : refuseCarried(Why, P.Carried.Serial.front(), P.K);
}

static Error checkProfitable(const Plan &P) {
  PlanCost Cost = P.cost();
  if (Cost.SetUp == PlanCost::Schedule)
    return isWorthInspecting(P) ? Error::success()
                                : refuse(Reason::Independent);
  if (Cost.Total < ((P.K.Dense ? DenseRatio : SparseRatio) + 1) * Cost.Serial)
    return P.HasTallies
               ? refuse(Reason::NotAffine)
               : refuseSerialPart(P.Carried.Logged && P.has(ArrayPlan::Serial)
                                      ? Reason::Dependent
                                      : Reason::CheapRecurrence,
                                  P);
  // The extents of a sparse product are better kept than found anew.
  if (Cost.SetUp == PlanCost::Extents && !P.K.Dense &&
      !P.Analysis.writesNothing() && !P.has(ArrayPlan::Histogram) &&
      !P.has(ArrayPlan::Serial))
    return refuse(Reason::Independent);
  return Error::success();
}

/// The checks are in the order in which their reasons are of use to a user.
static Error checkUsable(const Plan &P, const PlanOptions &Options) {
  SPWAVE_ASSERT(isa<TiledPlan>(P)
                    ? P.inspection() == ArrayPlan::Direct &&
                          P.Carried.Recurrences.empty()
                    : !P.has(ArrayPlan::Serial) && P.Carried.Reduced.empty(),
                "a plan needs what its executor lacks");
  if (Error E = checkProfitable(P))
    return E;
  if (P.MayRollBack || P.has(ArrayPlan::Histogram))
    if (Error E = checkSpeculation(P))
      return E;
  for (Family F : P.families())
    if (is_contained(Options.Disabled, F))
      return refuse(Reason::Disabled, nullptr, ("no-" + familyName(F)).str());
  return Error::success();
}

/// AddressSanitizer must see the accesses of the serial loop, and no others.
static bool misleadsSanitizer(const Plan &P) {
  return checksAddresses(*P.K.Body) &&
         (P.MayRollBack || P.has(ArrayPlan::Histogram) || !P.copied().empty() ||
          !P.Analysis.temporaries().empty());
}

PlanOrRefusal spwave::choosePlan(KernelAnalysis &Analysis,
                                 const PlanOptions &Options) {
  bool Dense = Analysis.K.Dense;
  std::unique_ptr<const Plan> Best;
  std::unique_ptr<Refusal> Why;
  for (auto [Strategy, LeastSetUp] : Strategies) {
    if (Best && Best->cost().SetUp < LeastSetUp)
      break;
    // A replay pays only if what it finds is kept.
    if (Analysis.K.Replay && LeastSetUp != PlanCost::Schedule)
      continue;
    PlanOrRefusal P = Strategy(Analysis, Options);
    std::unique_ptr<Refusal> Latest =
        takeRefusal(P ? checkUsable(**P, Options) : P.takeError());
    if (!Latest) {
      if (!Best || (*P)->cost() < Best->cost())
        Best = std::move(*P);
      continue;
    }
    // The reason that is given is that of the strategy which suits the loop.
    if (!Why || (Why->reason() != Reason::Disabled && !Dense))
      Why = std::move(Latest);
    // An inspector has nothing to add to exact dependences.
    if (Dense && Why->reason() != Reason::NotAffine &&
        Why->reason() != Reason::EarlyExit)
      break;
  }
  if (!Best)
    return Error(std::move(Why));
  if (misleadsSanitizer(*Best))
    return refuse(Reason::Sanitizer);
  return Best;
}
