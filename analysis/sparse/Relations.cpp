//===- Relations.cpp - Dependence relations and their simplification ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/sparse/Relations.h"

using namespace llvm;
using namespace spwave;

static constexpr std::array BothSides = {Side::Source, Side::Sink};

static Polyhedron constraintsOf(const Relation &R, Domain &Dom,
                                const Solver &Isl) {
  const IndexModel &Model = Dom.model();
  Affine Iteration(Model.iteration());
  Polyhedron P(Isl);
  P.addNonNegative({Side::Source, Iteration});
  P.addNonNegative(Joint(Side::Sink, Iteration) -
                   Joint(Side::Source, Iteration) - 1);
  for (Side S : BothSides) {
    const Region &Own = R.region(S);
    // Neither range is empty, and they overlap.
    for (Side Other : BothSides)
      P.addNonNegative(Joint(S, Own.High) - Joint(Other, R.region(Other).Low) -
                       1);
    // A fact that would cost a check is not worth it.
    for (const Affine &Fact : Dom.factsAt(Own.Site))
      if (Fact.assumptions().empty() && Model.isAvailable(Fact, Own.Site))
        P.addNonNegative({S, Fact});
    if (Own.Within) {
      P.addNonNegative({S, Own.Low - Own.Within->Low});
      P.addNonNegative({S, Own.Within->High - Own.High});
    }
  }
  return P;
}

/// If f ascends, then f(a) < f(b) implies a < b. It does not follow from
/// f(a) <= f(b) that a <= b, since a segment may be empty.
static void applyMonotonicity(const Relation &R, Polyhedron &P) {
  for (Side S : BothSides) {
    const std::optional<Segment> &Own = R.region(S).Within,
                                 &Other = R.region(opposite(S)).Within;
    if (Own && Other &&
        P.provesNonNegative(Joint(S, Own->Next) -
                            Joint(opposite(S), Other->First) - 1))
      P.addNonNegative(Joint(S, Own->Number) -
                       Joint(opposite(S), Other->Number));
  }
}

/// Loads from equal addresses are equal.
static void applyConsistency(Polyhedron &P) {
  auto Loads =
      to_vector(make_filter_range(P.variables(), [](Polyhedron::Variable V) {
        return V.first->What == Term::Load;
      }));
  for (auto [Index, First] : enumerate(Loads))
    for (Polyhedron::Variable Second : drop_begin(Loads, Index + 1)) {
      auto [A, SideA] = First;
      auto [B, SideB] = Second;
      if (A->Ty == B->Ty && pointerIn(A->Address) == pointerIn(B->Address) &&
          P.provesZero(Joint(SideA, A->Address) - Joint(SideB, B->Address)))
        P.addZero(Joint(SideA, Affine(*A)) - Joint(SideB, Affine(*B)));
    }
}

/// Looks for an equality that spares the inspector a loop over one iteration.
static bool findEquality(Relation &R, const Polyhedron &P,
                         const IndexModel &Model) {
  for (Side Finder : {Side::Sink, Side::Source}) {
    const Region &Own = R.region(Finder);
    Affine Clue = Own.Within ? Own.Within->Number : Own.Low;
    SmallVector<const Term *> Known = {&Model.iteration()};
    append_range(Known, map_range(Clue.parts(),
                                  [](Affine::Part Part) { return Part.T; }));
    std::optional<Affine> Other =
        P.solveFor({&Model.iteration(), opposite(Finder)}, Known);
    if (Other && Model.isAvailable(*Other, Own.Site)) {
      R.Finder = Finder;
      R.Other = Other->assume(Clue.assumptions());
      return true;
    }
  }
  return false;
}

static Relation::Outcome simplify(Relation &R, Domain &Dom, const Solver &Isl) {
  Polyhedron P = constraintsOf(R, Dom, Isl);
  applyMonotonicity(R, P);
  if (P.isProvedEmpty())
    return Relation::Empty;
  if (findEquality(R, P, Dom.model()))
    return Relation::Solved;
  applyConsistency(P);
  if (P.isProvedEmpty())
    return Relation::Empty;
  return findEquality(R, P, Dom.model()) ? Relation::Solved : Relation::Unknown;
}

/// An edge is dropped if the same one is found wherever it would be. An edge
/// does not say which iteration comes first, so it serves both orders, but both
/// are kept here since they are different relations.
static void removeSubsumed(MutableArrayRef<Relation> Relations,
                           const DominatorTree &Dominators) {
  for (Relation &R : reverse(Relations)) {
    auto Covers = [&](const Relation &Wider) {
      return &Wider != &R && Wider.Result == Relation::Solved &&
             Wider.Finder == R.Finder && Wider.Other == R.Other &&
             Dominators.dominates(Wider.region(Wider.Finder).Site,
                                  R.region(R.Finder).Site);
    };
    if (R.Result == Relation::Solved && any_of(Relations, Covers))
      R.Result = Relation::Subsumed;
  }
}

std::vector<Relation> spwave::relate(ArrayRef<Region> Regions, Domain &Dom,
                                     const Solver &Isl) {
  std::vector<Relation> Relations;
  for (const Region &Source : Regions)
    for (const Region &Sink : Regions)
      if (Source.Of->Writes || Sink.Of->Writes) {
        Relation &R = Relations.emplace_back(&Source, &Sink);
        R.Result = simplify(R, Dom, Isl);
      }
  removeSubsumed(Relations, Dom.model().flow().Dominators);
  return Relations;
}
