//===- AffinePlan.cpp - Plans tiles for an affine nest --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/affine/Nest.h"
#include "analysis/affine/NestDependences.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/plan/Strategies.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

/// A steeper wavefront would leave few threads at work.
static constexpr unsigned MaxSkew = 4;
/// A loop that is known to have no more steps is not cut.
static constexpr int64_t FewSteps = 16;

/// Whether \p Local lives within one trip of \p L.
static bool isConfinedTo(const Loop &L, const Instruction &Local) {
  auto IsEvent = [&](const User *U, bool Inside) {
    return isa<LifetimeIntrinsic>(U) &&
           L.contains(cast<Instruction>(U)) == Inside;
  };
  return any_of(Local.users(),
                [&](const User *U) { return IsEvent(U, true); }) &&
         none_of(Local.users(),
                 [&](const User *U) { return IsEvent(U, false); });
}

/// Other rows use a thread's local and work arrays between two steps.
static bool holdsNothingBetweenSteps(const Plan &P, const Loop &Main) {
  return all_of(P.K.Body->getEntryBlock(),
                [&](const Instruction &I) {
                  return !isa<AllocaInst>(I) || isConfinedTo(Main, I);
                }) &&
         all_of(P.ByRow, [&](const RowArray &Array) {
           return all_of(Array.Spans, [&](const Span &S) {
             return Array.IsWork ? !Array.IsMarked && Main.contains(S.At)
                                 : !S.First->Writes;
           });
         });
}

/// The first of the deepest loops in a row, if the row can be cut along it.
static std::optional<Steps> findSteps(const Plan &P, Nest &N) {
  if (P.Analysis.Flow.Loops.empty() || P.has(ArrayPlan::Histogram) ||
      P.HasTallies || P.Analysis.hasSummaries())
    return std::nullopt;
  const Loop *Deepest = std::ranges::max(
      P.Analysis.Flow.Loops.getLoopsInPreorder(), {}, &Loop::getLoopDepth);
  const Loop *Main = Deepest->getOutermostLoop();
  if (!holdsNothingBetweenSteps(P, *Main))
    return std::nullopt;
  std::optional<Polynomial> Rounds = N.Model.rounds(*Main);
  if (!Rounds || !N.Trips.contains(Main) ||
      (Rounds->degree() == 0 && Rounds->constant() < FewSteps))
    return std::nullopt;
  return Steps{Main, *Rounds};
}

/// Decides the order of the tiles, and how to treat each written array.
static void resolveDependences(Plan &P, Nest &N, const Solver &Isl,
                               bool Offloads) {
  NestDependences Analysis(N.Model, N.Cut ? N.Cut->Main : nullptr, Isl);
  SmallVector<isl::map> Conflicts;
  SmallVector<ArrayPlan *> Carrying;
  for (ArrayPlan &Array : P.Arrays)
    if (Array.How == ArrayPlan::Traced)
      Array.How = ArrayPlan::Direct;
  for (const NestArray &Array : N.Arrays) {
    if (!Array.isWritten())
      continue;
    ArrayElements Own = {Array.Accesses, Array.Elements};
    if (!Analysis.areRowsIndependent(
            Conflicts.emplace_back(Analysis.conflicts(Own))))
      Carrying.push_back(&*find_if(P.Arrays, [&](const ArrayPlan &Whole) {
        return is_contained(Whole.Accesses, Array.Accesses.front());
      }));
  }

  auto Holds = [&](auto Claim, auto... Arguments) {
    return all_of(Conflicts, [&](const isl::map &Pairs) {
      return (Analysis.*Claim)(Pairs, Arguments...);
    });
  };
  if (N.Cut && !Carrying.empty()) {
    Steps &Cut = *N.Cut;
    while (Cut.Skew <= MaxSkew &&
           !Holds(&NestDependences::allowsTiles, Cut.Skew))
      ++Cut.Skew;
    Cut.Pipelined = Cut.Skew <= MaxSkew;
    if (!Cut.Pipelined)
      N.Cut.reset();
  }
  if (!N.Cut) {
    for (ArrayPlan *Array : Carrying)
      Array->How = ArrayPlan::Serial;
    return;
  }

  Steps &Cut = *N.Cut;
  // One more skew than tiles need always makes the columns independent.
  if (Offloads &&
      (Cut.Pipelined || Holds(&NestDependences::areStepsIndependent)))
    N.DeviceCut = {Cut.Main, Cut.Last, Cut.Pipelined, Cut.Skew + Cut.Pipelined};
  // Lanes would share a thread's arrays.
  if (P.has(ArrayPlan::Work) ||
      any_of(P.K.Body->getEntryBlock(), IsaPred<AllocaInst>)) {
    if (!Cut.Pipelined)
      N.Cut.reset();
    return;
  }
  if (unsigned Lanes = columnLanesFor(N);
      Lanes > 1 && Holds(&NestDependences::areStepsIndependent)) {
    Cut.ColumnLanes = Lanes;
    return;
  }
  unsigned Steeper =
      Cut.Skew + (Cut.Pipelined &&
                  !Holds(&NestDependences::areColumnsIndependent, Cut.Skew));
  Cut.RowLanes = rowLanesFor(N, Steeper);
  if (Cut.RowLanes > 1)
    Cut.Skew = Steeper;
  else if (!Cut.Pipelined)
    N.Cut.reset();
}

/// Finds arrays that a step, or a whole row, reads only where it writes
/// another. If the two are one, as in add(x, y, x), there are no more
/// dependences.
static void findInPlace(Plan &P, Nest &N) {
  auto IsWhole = [&](const NestArray &Array, ArrayPlan::Treatment How) {
    return any_of(P.Arrays, [&](const ArrayPlan &Own) {
      return Own.How == How && Own.Base && Own.Accesses == Array.Accesses;
    });
  };
  for (const NestArray &Written : N.Arrays)
    for (const NestArray &Read : N.Arrays) {
      auto IsOverwritten = [&](const Element &Load) {
        return any_of(zip(Written.Accesses, Written.Elements), [&](auto Pair) {
          auto [A, Store] = Pair;
          return A->Writes && Store.Offset == Load.Offset &&
                 Store.Bytes == Load.Bytes &&
                 (Place(Store) == Load ||
                  (!N.Cut &&
                   N.Model.factsAt(Load).includes(N.Model.factsAt(Store))));
        });
      };
      if (IsWhole(Written, ArrayPlan::Direct) &&
          IsWhole(Read, ArrayPlan::ReadOnly) &&
          all_of(Read.Elements, IsOverwritten))
        P.InPlace.emplace_back(Written.Base, Read.Base);
    }
}

static void findTrips(const LoopInfo &Loops, Nest &N) {
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    std::optional<Interval> Trips;
    if (N.tentatively([&] {
          std::optional<Polynomial> Rounds = N.Model.rounds(*L);
          return Rounds &&
                 (Trips = N.Model.bound(*Rounds + 1, {L->getLoopPreheader()}));
        }))
      N.Trips[L] = *Trips;
  }
}

/// Gives each written array its treatment, which is Serial if nothing better is
/// legal.
static Error planNest(AffinePlan &P, const PlanOptions &Options) {
  Solver Isl(Options.IslBudget);
  Nest &N = P.TheNest;
  if (!N.tentatively([&] {
        findTrips(P.Analysis.Flow.Loops, N);
        N.Cut = findSteps(P, N);
        resolveDependences(P, N, Isl, Options.Offloads);
        findInPlace(P, N);
        return true;
      }))
    return refuse(Reason::NotAffine);
  return Isl.isSpent() ? refuse(Reason::TooLarge, nullptr, "isl-budget")
                       : Error::success();
}

PlanOrRefusal spwave::planAffine(KernelAnalysis &Analysis,
                                 const PlanOptions &Options) {
  auto P = std::make_unique<AffinePlan>(Analysis, Options);
  // To roll back writes, or to make a check, takes an inspector.
  if ((P->MayRollBack && P->has(ArrayPlan::Traced)) ||
      !findMarkers(*P->K.Body, Marker::Check).empty())
    return refuse(Reason::NotAffine);
  Error Arrays = modelArrays(*P);
  if (Error E = ruleOutExits(*P)) {
    consumeError(std::move(Arrays));
    return E;
  }
  if (Arrays)
    return Arrays;
  if (Error E = planNest(*P, Options))
    return E;
  if (Error E = splitOffSerialPart(*P))
    return E;
  keepInPlaceIfInOrder(*P);
  return P;
}
