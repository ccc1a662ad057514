//===- Checks.cpp - What the inspector has to verify ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/sparse/Checks.h"

using namespace llvm;
using namespace spwave;

unsigned Checks::property(StringRef Description) {
  if (!is_contained(Properties, Description))
    Properties.emplace_back(Description);
  return find(Properties, Description) - Properties.begin();
}

void Checks::requireAssumptions(const Affine &E, unsigned Property) {
  for (unsigned Id : E.assumptions())
    if (Covered.insert(Id).second)
      require(Dom.model().assumptions()[Id], Property);
}

void Checks::require(Inequality Claim, unsigned Property) {
  const IndexModel &Model = Dom.model();
  while (const Loop *L = Model.flow().Loops.getLoopFor(Claim.Site)) {
    std::optional<Affine> Least = Dom.minimize(Claim.Value, Claim.Site, *L);
    if (!Least || !Model.isAvailable(*Least, L->getLoopPreheader()))
      break;
    Claim = {L->getLoopPreheader(), *Least, Claim.Min};
  }
  auto Implies = [&](const Check &Other) {
    Affine Margin = Claim.Value - Other.Value;
    return Margin.isConstant() && Margin.minimum() + Other.Min >= Claim.Min &&
           Model.flow().Dominators.dominates(Other.Site, Claim.Site);
  };
  if (Claim.Value.minimum() < Claim.Min && none_of(List, Implies))
    List.push_back({Claim, Property});
  requireAssumptions(Claim.Value, Property);
}
