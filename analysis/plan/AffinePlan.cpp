//===- AffinePlan.cpp - Plans tiles for an affine nest --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/affine/Nest.h"
#include "analysis/affine/NestDependences.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/plan/Strategies.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

/// A steeper wavefront would leave few threads at work.
static constexpr unsigned MaxSkew = 4;
/// A loop that is known to have no more steps is not cut.
static constexpr int64_t FewSteps = 16;

static std::optional<Element> elementOf(const Access &A, const Plan &P,
                                        NestModel &Model) {
  BasicBlock *Site = A.At->getParent();
  std::optional<Polynomial> Offset = Model.offset(A), Bytes = Model.bytes(A);
  if (Offset && Bytes)
    return Element{Site, *Offset, *Bytes};
  // Any entry of a constant table will do, unless the index may be stale.
  auto *Table = dyn_cast_if_present<GlobalVariable>(A.Base);
  if (Table && Table->isConstant() && !A.Writes && !P.has(ArrayPlan::Histogram))
    return Element{Site, 0, 0};
  return std::nullopt;
}

/// Whether two offsets are a constant distance apart in the first iteration.
static bool startTogether(const Polynomial &A, const Polynomial &B) {
  Polynomial Gap = A - B;
  return (Gap - Gap.factorOf(0) * Polynomial::of(0)).degree() == 0;
}

/// In a single loop, `x[i]` and `x[i + n]` count as two arrays.
static Error collectArrays(const Plan &P, Nest &N) {
  std::vector<NestArray> Fixed;
  for (const ArrayPlan &Array : P.Arrays)
    for (const Access *A : Array.Accesses) {
      if (Array.How == ArrayPlan::Histogram || Array.How == ArrayPlan::Filled)
        continue;
      std::optional<Element> E = elementOf(*A, P, N.Model);
      if (!E)
        return refuse(Reason::NotAffine, A->At);
      if (A->At->hasMetadata(FixedTag)) {
        Fixed.push_back({A->Base, {A}, {*E}});
        continue;
      }
      auto Place = find_if(N.Arrays, [&](const NestArray &Old) {
        return Old.Base == A->Base &&
               (!P.Analysis.Flow.Loops.empty() ||
                startTogether(E->Offset, Old.Elements.front().Offset));
      });
      NestArray &Own =
          Place == N.Arrays.end() ? N.Arrays.emplace_back(A->Base) : *Place;
      Own.Accesses.push_back(A);
      Own.Elements.push_back(*E);
    }
  append_range(N.Arrays, Fixed);
  return Error::success();
}

/// The first of the deepest loops in a row, if the row can be cut along it.
static std::optional<Steps> findSteps(const Plan &P, Nest &N) {
  // Neither local arrays nor private ones outlast a tile.
  if (P.Analysis.Flow.Loops.empty() ||
      any_of(instructions(*P.K.Body), IsaPred<AllocaInst>) ||
      P.has(ArrayPlan::Histogram))
    return std::nullopt;
  const Loop *Deepest = std::ranges::max(
      P.Analysis.Flow.Loops.getLoopsInPreorder(), {}, &Loop::getLoopDepth);
  const Loop *Main = Deepest->getOutermostLoop();
  std::optional<Polynomial> Rounds = N.Model.rounds(*Main);
  if (!Rounds || !N.Trips.contains(Main) ||
      (Rounds->degree() == 0 && Rounds->constant() < FewSteps))
    return std::nullopt;
  return Steps{Main, *Rounds};
}

static Error findShapes(Nest &N) {
  for (NestArray &Array : N.Arrays) {
    std::optional<Shape> Found = delinearize(Array.Elements, N.Model);
    if (!Found)
      return refuse(Reason::NotAffine, Array.Accesses.front()->At);
    Array.Dimensions = std::move(*Found);
  }
  return Error::success();
}

/// Assumptions that differ by a constant share a check.
static Error findLimits(Nest &N) {
  for (size_t Done = 0; Done < N.Model.assumptions().size();) {
    // Bounding one assumption may add others.
    std::vector<NestModel::Assumption> Merged;
    for (NestModel::Assumption A : N.Model.assumptions().drop_front(Done)) {
      int64_t Shift = A.Value.constant();
      A = {A.Site, A.Value - Shift, std::max(A.Min, -Nest::MaxValue) - Shift,
           std::min(A.Max, Nest::MaxValue) - Shift};
      if (A.Value.isInvariant())
        A.Site = N.Model.flow().Dominators.getRoot();
      auto Alike = find_if(Merged, [&](const NestModel::Assumption &Old) {
        return Old.Site == A.Site && Old.Value == A.Value;
      });
      if (Alike == Merged.end())
        Merged.push_back(A);
      else
        *Alike = {A.Site, A.Value, std::max(A.Min, Alike->Min),
                  std::min(A.Max, Alike->Max)};
    }
    Done = N.Model.assumptions().size();
    for (const NestModel::Assumption &A : Merged) {
      Element Value = {A.Site, A.Value};
      std::optional<Shape> Found = delinearize(Value, N.Model);
      if (!Found)
        return refuse(Reason::NotAffine, A.Site->getTerminator());
      N.Limits.push_back({std::move(*Found), A.Min, A.Max});
    }
  }
  return Error::success();
}

/// Decides the order of the tiles, and how to treat each written array.
static void resolveDependences(Plan &P, Nest &N, const Solver &Isl) {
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
    if (Analysis.areRowsIndependent(
            Conflicts.emplace_back(Analysis.conflicts(Own))))
      continue;
    ArrayPlan &Whole =
        *std::ranges::find(P.Arrays, Array.Base, &ArrayPlan::Base);
    if (Whole.Accesses.size() == Array.Accesses.size() &&
        Analysis.isWorkArray(Own))
      Whole.How = ArrayPlan::Work;
    else
      Carrying.push_back(&Whole);
  }
  if (P.has(ArrayPlan::Work))
    N.Cut.reset();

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
  if (unsigned Lanes = columnLanesFor(N);
      Lanes > 1 && Holds(&NestDependences::areStepsIndependent)) {
    Cut.ColumnLanes = Lanes;
    return;
  }
  // One more skew than tiles need always makes the columns independent.
  unsigned Steeper =
      Cut.Skew + (Cut.Pipelined &&
                  !Holds(&NestDependences::areColumnsIndependent, Cut.Skew));
  Cut.RowLanes = rowLanesFor(N, Steeper);
  if (Cut.RowLanes > 1)
    Cut.Skew = Steeper;
  else if (!Cut.Pipelined)
    N.Cut.reset();
}

/// Finds arrays that are read only where another is written in the same breath.
/// If the two are one, as in add(x, y, x), there are no more dependences.
static void findInPlace(Plan &P, const Nest &N) {
  auto IsWhole = [&](const NestArray &Array, ArrayPlan::Treatment How) {
    return any_of(P.Arrays, [&](const ArrayPlan &Own) {
      return Own.How == How && Own.Accesses == Array.Accesses;
    });
  };
  for (const NestArray &Written : N.Arrays)
    for (const NestArray &Read : N.Arrays) {
      auto IsOverwritten = [&](const Element &Load) {
        return any_of(zip(Written.Accesses, Written.Elements), [&](auto Pair) {
          auto [A, Store] = Pair;
          return A->Writes && Store.Site == Load.Site &&
                 Store.Offset == Load.Offset && Store.Bytes == Load.Bytes;
        });
      };
      if (IsWhole(Written, ArrayPlan::Direct) &&
          IsWhole(Read, ArrayPlan::ReadOnly) &&
          all_of(Read.Elements, IsOverwritten))
        P.InPlace.emplace_back(Written.Base, Read.Base);
    }
}

/// Models the arrays of \p P other than histograms and what cursors fill. Gives
/// each written one its treatment, which is Serial if nothing better is legal.
static Error planNest(Plan &P, Nest &N, const Solver &Isl) {
  if (Error E = collectArrays(P, N))
    return E;
  // The bounds go first, since a guard is modelled only if its inputs matter.
  N.Model.factsAt(&P.K.Body->getEntryBlock());
  for (const Loop *L : P.Analysis.Flow.Loops.getLoopsInPreorder())
    N.Model.rounds(*L);
  if (Error E = findShapes(N))
    return E;
  for (const Loop *L : P.Analysis.Flow.Loops.getLoopsInPreorder())
    if (std::optional<Polynomial> Rounds = N.Model.rounds(*L))
      if (auto Trips = N.Model.bound(*Rounds + 1, L->getLoopPreheader()))
        N.Trips[L] = *Trips;
  N.Cut = findSteps(P, N);
  resolveDependences(P, N, Isl);
  if (Isl.isSpent())
    return refuse(Reason::TooLarge, nullptr, "isl-budget");
  findInPlace(P, N);
  return findLimits(N);
}

PlanOrRefusal spwave::planAffine(KernelAnalysis &Analysis,
                                 const PlanOptions &Options) {
  if (!Analysis.Exits.empty())
    return refuse(Reason::EarlyExit, Analysis.Exits.front());
  auto P = std::make_unique<AffinePlan>(Analysis, Options);
  // To roll back writes, or to make a check, takes an inspector.
  if ((P->MayRollBack && P->has(ArrayPlan::Traced)) ||
      !findMarkers(*P->K.Body, Marker::Check).empty())
    return refuse(Reason::NotAffine);
  if (Error E = planNest(*P, P->TheNest, Solver(Options.IslBudget)))
    return E;
  if (Error E = splitOffSerialPart(*P))
    return E;
  keepInPlaceIfInOrder(*P);
  return P;
}
