//===- Pattern.cpp - What one inspection yields ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Pattern.h"
#include "runtime/SerialReason.h"
#include "runtime/Survey.h"
#include "runtime/Tracer.h"
#include <set>

using namespace spwave::rt;

bool Pattern::mayMatch(const Call &C) const {
  return Trips == C.Args.trips && std::ranges::equal(Scalars, C.scalars()) &&
         Ranges.layout(C) == Overlaps;
}

/// Marks the data accesses to arrays that are written, or overlap one that is.
static std::vector<uint8_t> findConflicting(const Call &C,
                                            const Layout &Overlaps) {
  std::set<uint32_t> Arrays;
  for (const spwave_access &Access : C.accesses())
    if (Access.role == SPWAVE_WRITE)
      Arrays.insert(Access.array);
  for (const Overlap &O : Overlaps)
    Arrays.insert(O.Other);

  std::vector<uint8_t> Wanted;
  for (const spwave_access &Access : C.accesses())
    Wanted.push_back(
        (Access.role == SPWAVE_READ || Access.role == SPWAVE_WRITE) &&
        Arrays.contains(Access.array));
  return Wanted;
}

Inspection spwave::rt::inspect(const Call &C) {
  SurveyResult Found = survey(C);
  Footprint Ranges(C, Found.Touched);
  std::optional<Layout> Overlaps = Ranges.layout(C);
  if (!Overlaps)
    throw GiveUp(SerialReason::IndexOverwritten);

  Graph Dependences(std::move(Found.Links));
  bool Traced = !C.Info.direct || !Overlaps->empty();
  if (Traced)
    traceDependences(C, findConflicting(C, *Overlaps), Dependences);

  return {{C.Args.trips,
           {C.scalars().begin(), C.scalars().end()},
           std::move(Ranges),
           std::move(*Overlaps),
           Fingerprint(C, Found.Touched)},
          std::move(Dependences),
          Found.TeamSize,
          Traced};
}
