//===- PlanPrinter.cpp - The output of print<spwave-dependences> ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/model/AffinePrinter.h"
#include "analysis/plan/Plan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace spwave;

namespace {
/// The text of one relation.
class Conjunction {
public:
  explicit Conjunction(const Plan &P)
      : P(P), Iteration(P.Analysis.Model.iteration()) {
    add(Joint(Side::Sink, Iteration) - Joint(Side::Source, Iteration) - 1);
  }

  void addOverlap(const Relation &R);
  void addEquality(const Relation &R) {
    add(Joint(R.Finder, R.Other) - Joint(opposite(R.Finder), Iteration),
        /*Exactly=*/true);
  }
  void addDomain(const Relation &R, Side S) {
    for (const Affine &Fact : reverse(P.Analysis.Dom.factsAt(R.region(S).Site)))
      add({S, Fact});
  }
  std::string text() const {
    return formatv("{{ {0} -> {0}' : {1} }", describe(Iteration, P.K),
                   join(Claims, " and "));
  }

private:
  void add(const Joint &E, bool Exactly = false) {
    if (std::string Claim = describeClaim(E.Source, E.Sink, Exactly, P.K);
        !is_contained(Claims, Claim))
      Claims.push_back(Claim);
  }

  const Plan &P;
  Affine Iteration;
  SmallVector<std::string> Claims;
};
} // namespace

/// Whether \p A and \p B are single elements, and so are equal or disjoint.
static bool areElements(const Region &A, const Region &B) {
  Affine Size = A.High - A.Low;
  return Size.isConstant() && Size.constant() > 0 && Size == B.High - B.Low &&
         pointerIn(A.Low) &&
         all_of(ArrayRef<const Region *>{&A, &B}, [&](const Region *R) {
           return (R->Low - Affine(*pointerIn(A.Low)))
               .dividedBy(Size.constant())
               .has_value();
         });
}

void Conjunction::addOverlap(const Relation &R) {
  if (areElements(*R.Source, *R.Sink))
    return add(Joint(Side::Sink, R.Sink->Low) -
                   Joint(Side::Source, R.Source->Low),
               /*Exactly=*/true);
  for (Side S : {Side::Source, Side::Sink})
    add(Joint(S, R.region(S).High) -
        Joint(opposite(S), R.region(opposite(S)).Low) - 1);
}

static StringRef kindOf(const Relation &R) {
  if (!R.Source->Of->Writes)
    return "anti";
  return R.Sink->Of->Writes ? "output" : "flow";
}

static StringRef nameOf(ArrayPlan::Treatment How) {
  constexpr std::array Names = {"read only",
                                "private to each thread",
                                "work array, private to each thread",
                                "bins, private to each thread",
                                "filled through cursors",
                                "left to the serial tail",
                                "direct",
                                "traced by segments",
                                "traced"};
  return Names[How];
}

static std::string nameOf(const ArrayPlan &A, const Plan &P) {
  return A.Base ? describe(A.Base, P.K) : "behind loaded pointers";
}

static std::string textOf(const Relation &R, bool Simplified, const Plan &P) {
  Conjunction C(P);
  Simplified ? C.addEquality(R) : C.addOverlap(R);
  for (Side S : {Side::Source, Side::Sink})
    if (!Simplified || S == R.Finder)
      C.addDomain(R, S);
  return C.text();
}

static bool remains(const Relation &R) {
  return R.Result == Relation::Solved || R.Result == Relation::Unknown;
}

std::vector<std::string> spwave::simplifiedRelations(const Plan &P) {
  std::vector<std::string> Texts;
  for (const ArrayPlan &A : P.Arrays)
    for (const Relation &R : make_filter_range(A.Relations, remains))
      Texts.push_back(formatv("{0}: {1} {2}", nameOf(A, P), kindOf(R),
                              textOf(R, R.Result == Relation::Solved, P)));
  return Texts;
}

static void printRelations(const ArrayPlan &A, const Plan &P, raw_ostream &OS) {
  auto Print = [&](const Relation &R, bool Simplified) {
    OS << formatv("      {0,-6} {1}\n", kindOf(R), textOf(R, Simplified, P));
  };
  auto Count = [&](Relation::Outcome Result) {
    return count_if(A.Relations,
                    [&](const Relation &R) { return R.Result == Result; });
  };

  OS << "    before: " << A.Relations.size() << " conjunctions\n";
  for (const Relation &R : A.Relations)
    Print(R, /*Simplified=*/false);
  OS << formatv("    after: {0} unsatisfiable, {1} subsumed, {2} with an "
                "equality, {3} unsolved\n",
                Count(Relation::Empty), Count(Relation::Subsumed),
                Count(Relation::Solved), Count(Relation::Unknown));
  for (const Relation &R : make_filter_range(A.Relations, remains))
    Print(R, R.Result == Relation::Solved);
}

void spwave::printDependences(const Plan &P, raw_ostream &OS) {
  for (const ArrayPlan &A : P.Arrays) {
    if (A.How == ArrayPlan::ReadOnly)
      continue;
    OS << "  array " << nameOf(A, P) << ": "
       << (isa<AffinePlan>(P) && A.How == ArrayPlan::Direct ? "affine"
                                                            : nameOf(A.How))
       << '\n';
    if (!A.Relations.empty())
      printRelations(A, P, OS);
  }
  if (const Steps *Cut = P.steps())
    OS << formatv("  tiles: {0}, skew {1}, lanes {2} x {3}\n",
                  Cut->Pipelined ? "pipelined" : "independent", Cut->Skew,
                  Cut->RowLanes, Cut->ColumnLanes);
  for (const std::string &Property : P.properties())
    OS << "  verified: " << Property << '\n';
}
