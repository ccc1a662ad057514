//===- Pattern.cpp - What one inspection yields ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Pattern.h"
#include "runtime/inspector/DirectInspector.h"
#include "runtime/inspector/Monotonicity.h"
#include "runtime/inspector/TracedInspector.h"
#include "runtime/support/SerialReason.h"
#include <set>

using namespace spwave::rt;

bool Pattern::mayMatch(const Call &C) const {
  return Trips == C.Args.trips && std::ranges::equal(Scalars, C.scalars()) &&
         Ranges.layout(C) == Overlaps;
}

/// Chooses how to trace each access. What the compiler derived for an array is
/// void if the array overlaps another, or if a property has been refuted.
static std::vector<uint8_t>
chooseTraceModes(const Call &C, const Layout &Overlaps, bool Refuted) {
  std::set<uint32_t> Written, Overlapping;
  for (const spwave_access &Access : C.accesses())
    if (Access.role == SPWAVE_WRITE)
      Written.insert(Access.array);
  for (const Overlap &O : Overlaps)
    Overlapping.insert({O.Written, O.Other});

  auto Choose = [&](const spwave_access &Access) {
    if (Access.role != SPWAVE_READ && Access.role != SPWAVE_WRITE)
      return TraceNothing;
    if (Overlapping.contains(Access.array))
      return TraceAddresses;
    if (!Written.contains(Access.array) ||
        (!Refuted && (Access.flags & SPWAVE_DIRECT)))
      return TraceNothing;
    return !Refuted && (Access.flags & SPWAVE_SEGMENTED) ? TraceSegments
                                                         : TraceAddresses;
  };
  std::vector<uint8_t> Modes(C.accesses().size());
  std::ranges::transform(C.accesses(), Modes.begin(), Choose);
  return Modes;
}

Inspection spwave::rt::inspect(const Call &C, Deadline Due) {
  DirectInspection Found = inspectDirectly(C, Due);
  if (!Found.Refuted)
    Found.Refuted = verifyAscending(C, Found.Touched);
  if (Found.Refuted)
    Found.Edges.clearEdges();
  Footprint Ranges(C, Found.Touched);
  std::optional<Layout> Overlaps = Ranges.layout(C);
  if (!Overlaps)
    throw GiveUp(SerialReason::IndexOverwritten);

  Graph Dependences = std::move(Found.Edges);
  std::vector<uint8_t> Modes = chooseTraceModes(C, *Overlaps, Found.Refuted);
  auto Uses = [&](TraceMode Mode) { return std::ranges::count(Modes, Mode); };
  const char *Form = "direct";
  if (Uses(TraceAddresses) || Uses(TraceSegments)) {
    traceDependences(C, Modes, Dependences, Due);
    Form = Uses(TraceAddresses) ? "traced" : "segments";
  }

  return {{C.Args.trips,
           {C.scalars().begin(), C.scalars().end()},
           std::move(Ranges),
           std::move(*Overlaps),
           Fingerprint(C, Found.Touched),
           std::move(Found.Recurrences)},
          std::move(Dependences),
          Found.TeamSize,
          Form,
          Found.Refuted};
}
