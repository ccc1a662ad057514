//===- Pattern.cpp - What one inspection yields ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Pattern.h"
#include "runtime/inspector/Monotonicity.h"
#include "runtime/inspector/RowInspector.h"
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

/// Whether the ranges that an undo log would save or probe are far larger than
/// the loop can fill.
static bool areMostlyHoles(const Call &C, const DirectInspection &Found) {
  constexpr uint64_t BytesPerAccess = 16, Negligible = uint64_t{1} << 20;
  uint64_t Work = Found.Edges.work();
  for (size_t A = 0; A < Found.Touched.size(); ++A)
    if (uint32_t Role = C.accesses()[A].role;
        Role == SPWAVE_READ || Role == SPWAVE_WRITE)
      if (uint64_t(bytesIn(Found.Touched[A])) >
          Negligible + BytesPerAccess * Work)
        return true;
  return false;
}

/// What the packed executor would read from its tape: index data, or the rest.
static ArrayRanges
findPacked(const Call &C, const std::vector<RangeList> &Touched, bool Indices) {
  std::map<uint32_t, RangeSet> Sets;
  for (size_t A = 0; A < Touched.size(); ++A)
    if (const spwave_access &Access = C.accesses()[A];
        (Access.flags & SPWAVE_ON_TAPE) &&
        (Access.role == SPWAVE_INDEX) == Indices)
      Sets[Access.array].insert(Touched[A]);
  ArrayRanges Result;
  for (auto &[Array, Set] : Sets)
    Result[Array] = Set.take();
  return Result;
}

Inspection spwave::rt::inspect(const Call &C, Deadline Due, RowRanges Rows) {
  if (!canJoinRows(C))
    Rows = RowRanges::Separate;
  DirectInspection Found = inspectDirectly(C, Due, Rows);
  if (!Found.Refuted)
    Found.Refuted = verifyAscending(C, Found.Touched);
  if (Found.Refuted)
    Found.Edges.clearEdges();
  if (C.has(SPWAVE_MAY_ROLL_BACK) && areMostlyHoles(C, Found))
    traceExtents(C, Found.Touched, Due);
  inspectRow(C, {}, Due, Found.Touched);
  Footprint Ranges(C, Found.Touched);
  std::optional<Layout> Overlaps = Ranges.layout(C);
  if (Rows == RowRanges::Joined && Overlaps != Layout())
    return inspect(C, Due);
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

  ArrayRanges Values = findPacked(C, Found.Touched, /*Indices=*/false);
  size_t PackedBytes = 0;
  for (const auto &[Array, Own] : Values)
    PackedBytes += bytesIn(Own);
  // Indices may lie among the values, in structures.
  for (const auto &[Array, Own] :
       findPacked(C, Found.Touched, /*Indices=*/true))
    PackedBytes +=
        bytesIn(Values.contains(Array) ? subtract(Own, Values[Array]) : Own);
  return {{C.Args.trips,
           {C.scalars().begin(), C.scalars().end()},
           std::move(Ranges),
           std::move(*Overlaps),
           Fingerprint(C, Found.Touched),
           std::move(Found.Recurrences),
           std::move(Values),
           PackedBytes},
          std::move(Dependences),
          Found.TeamSize,
          Form,
          Found.Refuted};
}
