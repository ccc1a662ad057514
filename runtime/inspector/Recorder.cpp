//===- Recorder.cpp - One thread's side of an inspection ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Recorder.h"
#include "runtime/graph/Graph.h"
#include "runtime/support/Limits.h"
#include <utility>

using namespace spwave::rt;

/// How far an access may stray from what it has touched and still extend the
/// same range. Holes in a range are hashed with it, so they must be smaller
/// than a page.
static int64_t gapFor(const spwave_access &Access, RowRanges Rows) {
  if (Access.flags & SPWAVE_INTERLEAVED)
    return MinPageBytes - 1;
  return Access.array == SPWAVE_NO_ARRAY && Rows == RowRanges::Separate
             ? 64
             : MinPageBytes / 4;
}

std::vector<RangeSet> spwave::rt::emptyRangeSets(const Call &C,
                                                 RowRanges Rows) {
  std::vector<RangeSet> Sets;
  for (const spwave_access &Access : C.accesses())
    Sets.emplace_back(gapFor(Access, Rows));
  return Sets;
}

Recorder::Recorder(const Call &C, RowRanges Rows, uintptr_t ProbeBytes)
    : spwave_inspection{}, C(C), ProbeBytes(ProbeBytes), Rows(Rows),
      Touched(emptyRangeSets(C, Rows)), Probed(Touched.size()),
      Windows(Touched.size()), Hulls(Touched.size()),
      Tallies(Graph::BlockSize) {
  windows = Windows.data();
  hulls = Hulls.data();
  tallies = Tallies.data();
}

Range Recorder::record(uint32_t Access, spwave_range Addresses) {
  uintptr_t Base = C.base(C.accesses()[Access].array);
  Range Offsets = {static_cast<int64_t>(Addresses.low - Base),
                   static_cast<int64_t>(Addresses.high - Base)};
  if (Addresses.low > MaxOffset || Offsets.Low < -MaxOffset ||
      Offsets.High > MaxOffset || Offsets.Low > Offsets.High ||
      Touched[Access].size() > MaxRanges)
    throw GiveUp(SerialReason::OverLimit);
  // Indices that a guard keeps the loop from using can take a range each.
  if (RangeSet &Set = Touched[Access];
      Set.size() > std::max(MaxWildRanges, 2 * Probed[Access])) {
    Probed[Access] = Set.list().size();
    if (Probed[Access] > MaxWildRanges && areMostlyUnreadable(Set.list(), Base))
      throw GiveUp(SerialReason::WildIndices);
  }
  return Touched[Access].insert(Offsets);
}

spwave_range Recorder::readableAround(spwave_range Addresses) {
  auto Around = [&](uintptr_t Unit) {
    return spwave_range{Addresses.low & -Unit,
                        (Addresses.high + Unit - 1) & -Unit};
  };
  auto Key = [](spwave_range Pages) {
    return Range{static_cast<int64_t>(Pages.low),
                 static_cast<int64_t>(Pages.high)};
  };
  spwave_range Needed = Around(MinPageBytes);
  if (Needed.low >= Needed.high || Needed.high > MaxOffset)
    throw GiveUp(SerialReason::Unreadable);
  std::optional<Range> Known = KnownReadable.find(Key(Needed));
  if (!Known) {
    // One system call for many pages is cheaper, if they are all there.
    spwave_range Pages = Around(ProbeBytes);
    if (!isReadable(Pages.low, Pages.high)) {
      Pages = Needed;
      if (!isReadable(Pages.low, Pages.high))
        throw GiveUp(SerialReason::Unreadable);
    }
    Known = KnownReadable.insert(Key(Pages));
  }
  return {static_cast<uintptr_t>(Known->Low),
          static_cast<uintptr_t>(Known->High)};
}

void Recorder::admit(uint32_t Access, spwave_range Addresses) {
  const spwave_access &Info = C.accesses()[Access];
  uintptr_t Base = C.base(Info.array);
  uintptr_t Gap = gapFor(Info, Rows);
  recordAny(Access, std::exchange(Hulls[Access], Addresses));
  Range Known = record(Access, Addresses);
  spwave_range Window = {std::max(Base + Known.Low, Gap) - Gap,
                         Base + Known.High + Gap};
  // An earlier iteration may leave the loop or change the indices, so even a
  // load that looks certain is probed.
  if (Info.role == SPWAVE_INDEX) {
    // What has been admitted before is readable, and so are the holes in it.
    spwave_range Pages = readableAround(Addresses);
    Window = {std::max(Window.low, std::min(Pages.low, Base + Known.Low)),
              std::min(Window.high, std::max(Pages.high, Base + Known.High))};
  }
  Windows[Access] = Window;
}

void Recorder::growEdges() {
  if (Edges.size() >= MaxBlockEdges)
    throw GiveUp(SerialReason::OverLimit);
  Edges.resize(std::max<size_t>(2 * Edges.size(), Graph::BlockSize));
  edges = Edges.data();
  edge_capacity = Edges.size();
}

uint64_t Recorder::run(FunctionRef<uint32_t()> Inspect, Deadline Due) {
  // A step takes about a nanosecond, so no block runs far past the deadline.
  uint64_t Allowed = std::min<uint64_t>(MaxBlockSteps, Due.check());
  steps_left = Allowed;
  std::ranges::fill(Hulls, spwave_range{INT64_MAX, uintptr_t{1} << 63});
  uint32_t Verdict = Inspect();
  rethrowFailure();
  switch (Verdict) {
  case SPWAVE_INSPECTED:
    for (uint32_t Access = 0; Access < Hulls.size(); ++Access)
      recordAny(Access, Hulls[Access]);
    return Allowed - steps_left;
  case SPWAVE_EXITS_EARLY:
    throw GiveUp(SerialReason::EarlyExit);
  case SPWAVE_UNSETTLED:
    throw GiveUp(SerialReason::Unsettled);
  case SPWAVE_OVERFLOWS:
    throw GiveUp(SerialReason::Overflow);
  default:
    throw GiveUp(Allowed < MaxBlockSteps ? SerialReason::SlowInspection
                                         : SerialReason::OverLimit);
  }
}

uint64_t Recorder::inspectBlock(uint32_t Begin, uint32_t End, Deadline Due) {
  return run([&] { return C.Info.inspect(&C.Args, this, Begin, End); }, Due) +
         (End - Begin);
}

void spwave_record(spwave_inspection *Findings, uint32_t Access, uintptr_t Low,
                   uintptr_t High) {
  auto &S = static_cast<Recorder &>(*Findings);
  S.attempt([&] { S.recordAny(Access, {Low, High}); });
}

int spwave_admit(spwave_inspection *Findings, uint32_t Access, uintptr_t Low,
                 uintptr_t High) {
  auto &S = static_cast<Recorder &>(*Findings);
  return S.attempt([&] { S.admit(Access, {Low, High}); });
}

int spwave_extend(spwave_inspection *Findings, uint32_t Access, uintptr_t Low,
                  uintptr_t High) {
  const spwave_range &Window = Findings->windows[Access];
  bool Within = Window.low <= Low && Low < Window.high && High <= Window.high;
  if (!Within && !spwave_admit(Findings, Access, Low, High))
    return 0;
  spwave_range &Hull = Findings->hulls[Access];
  Hull.low = std::min<intptr_t>(Hull.low, Low);
  Hull.high = std::max<intptr_t>(Hull.high, High);
  return 1;
}

int spwave_grow_edges(spwave_inspection *Findings) {
  auto &S = static_cast<Recorder &>(*Findings);
  return S.attempt([&] { S.growEdges(); });
}
