//===- Pattern.cpp - What one inspection yields ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Pattern.h"
#include "runtime/graph/ChunkGraph.h"
#include "runtime/inspector/Audit.h"
#include "runtime/inspector/Interleaving.h"
#include "runtime/inspector/Monotonicity.h"
#include "runtime/inspector/RowInspector.h"
#include "runtime/scheduler/Owners.h"
#include "runtime/support/SerialReason.h"
#include <set>

using namespace spwave::rt;

bool Pattern::mayMatch(const Call &C) const {
  return Trips == C.Args.trips && std::ranges::equal(Scalars, C.scalars()) &&
         Ranges.layout(C) == Overlaps;
}

/// Chooses how to trace each access. What the compiler derived for an array is
/// void if the array overlaps another, or if a property has been refuted. Its
/// edges say nothing of parts.
static std::vector<uint8_t> chooseTraceModes(const Call &C,
                                             const Layout &Overlaps,
                                             bool Refuted, bool ForParts) {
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
        (!Refuted && !ForParts && (Access.flags & SPWAVE_DIRECT)))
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

/// The elements that a part touches at least. A signal takes as long as a few
/// hundred of them.
static constexpr uint64_t LeastPartWork = 1024;

/// Whether much of the work is in iterations that would have several parts, and
/// on a path that two threads could not otherwise share. \p IsComplete says
/// that \p G has all the edges.
static bool mayGainFromParts(const Graph &G, bool IsComplete) {
  uint64_t InLong = 0, Total = G.work();
  G.forEachStretch([&](const Stretch &S) {
    InLong +=
        S.Work < 4 * LeastPartWork ? 0 : uint64_t{S.Work} * (S.End - S.Begin);
  });
  return InLong > Total / 8 &&
         (!IsComplete || G.criticalWork() > Total / (4 * mostThreads()));
}

/// Decides how the dependences that remain are found.
static void chooseMethod(const Call &C, Survey &S, Extras Wanted) {
  auto Takes = [&](spwave_loop_flag Flag, auto IsPromising) {
    return C.has(Flag) && S.Overlaps.empty() &&
           (Wanted == Extras::Always ||
            (Wanted == Extras::IfPromising && S.Found.TeamSize > 1 &&
             IsPromising()));
  };
  if (Takes(SPWAVE_ONLY_UPDATES,
            [&] { return suitsOwners(S.Found.Written); })) {
    S.HasOwners = true;
    S.Form = "owners";
    return;
  }
  auto &[Modes, PartWork, RunLength] = S.Tracing;
  Modes = chooseTraceModes(C, S.Overlaps, S.Found.Refuted, /*ForParts=*/false);
  if (std::ranges::count(Modes, TraceAddresses))
    S.Form = "traced";
  else if (std::ranges::count(Modes, TraceSegments))
    S.Form = "segments";
  else
    Modes.clear();
  if (Takes(SPWAVE_HAS_STEPS,
            [&] { return mayGainFromParts(S.Found.Edges, Modes.empty()); })) {
    Modes = chooseTraceModes(C, {}, S.Found.Refuted, /*ForParts=*/true);
    PartWork = Wanted == Extras::Always ? 0 : LeastPartWork;
  } else if (Wanted != Extras::Never) {
    constexpr uint64_t TinyWork = 16;
    if (uint64_t Mean = S.Found.Edges.work() / C.Args.trips; Mean <= TinyWork)
      RunLength = nearDistance(Mean);
  }
}

Survey spwave::rt::survey(const Call &C, Deadline Due, RowRanges Rows,
                          Extras Wanted) {
  if (!canJoinRows(C))
    Rows = RowRanges::Separate;
  std::vector<RangeList> InReplay;
  ReplayResult Replayed =
      C.Info.replay ? replay(C, Due, InReplay) : ReplayResult();
  C.Args.supplied = Replayed.Supplied.data();
  DirectInspection Found = inspectDirectly(C, Due, Rows);
  for (size_t A = 0; A < InReplay.size(); ++A)
    if (!InReplay[A].empty())
      Found.Touched[A] = std::move(InReplay[A]);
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
    return survey(C, Due, RowRanges::Separate, Wanted);
  if (!Overlaps)
    throw GiveUp(SerialReason::IndexOverwritten);
  Survey Result = {std::move(Replayed), std::move(Found), std::move(Ranges),
                   std::move(*Overlaps)};
  chooseMethod(C, Result, Wanted);
  return Result;
}

/// Runs the trace, the audit and the search for indices side by side.
static std::optional<PartGraph> findDetails(const Call &C, Survey &S,
                                            Deadline Due) {
  std::optional<Trace> Traced;
  Audit Scratch(C, S.Found.Touched);
  std::vector<std::function<void()>> Jobs;
  if (!S.Tracing.Modes.empty()) {
    Traced.emplace(C, S.Tracing, Due);
    Jobs.emplace_back([&] { Traced->forward(); });
  }
  if (std::ranges::any_of(C.accesses(), [](const spwave_access &A) {
        return A.flags & SPWAVE_INTERLEAVED;
      }))
    Jobs.emplace_back([&] { separateIndices(C, S.Found.Touched, Due); });
  if (C.Info.audit)
    Jobs.insert(Jobs.end(), S.Found.TeamSize, [&] { Scratch.work(Due); });
  if (Traced)
    Jobs.emplace_back([&] { Traced->reverse(); });
  parallelFor(Jobs.size(), [&](size_t Job) { Jobs[Job](); });
  S.Ranges.noteAudit(Scratch.firstUses());
  return Traced ? std::move(*Traced).addTo(S.Found.Edges) : std::nullopt;
}

Inspection spwave::rt::complete(const Call &C, Survey Known, Deadline Due) {
  std::optional<PartGraph> Parts = findDetails(C, Known, Due);
  DirectInspection &Found = Known.Found;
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
           std::move(Known.Ranges),
           std::move(Known.Overlaps),
           Fingerprint(C, Found.Touched),
           std::move(Found.Recurrences),
           std::move(Values),
           PackedBytes,
           std::move(Known.Replayed)},
          std::move(Found.Edges),
          Found.TeamSize,
          Known.Form,
          Found.Refuted,
          std::move(Parts),
          Known.HasOwners ? std::optional(std::move(Found.Written))
                          : std::nullopt};
}
