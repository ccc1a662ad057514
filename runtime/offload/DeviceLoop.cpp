//===- DeviceLoop.cpp - One loop's schedules for a device -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/offload/DeviceLoop.h"
#include "runtime/inspector/NestBounds.h"

using namespace spwave::rt;

/// Enough for the levels of a multigrid hierarchy that a device could gain on.
static constexpr size_t MaxEntries = 8;

template <typename Predicate> bool DeviceLoop::find(Predicate Matches) {
  auto Found = std::ranges::find_if(Entries, Matches);
  if (Found == Entries.end())
    return false;
  Entries.splice(Entries.begin(), Entries, Found);
  return true;
}

void DeviceLoop::add(DeviceSchedule Plan, uint64_t Trips,
                     std::optional<Pattern> Key) {
  if (Entries.size() == MaxEntries)
    Entries.pop_back();
  Entries.emplace_front(std::move(Plan), Trips, std::move(Key));
}

Footprint DeviceLoop::prepareTiled(const Call &C) {
  NestBounds Sizes = C.tiling().bound
                         ? boundNest(C)
                         : NestBounds{findExtents(C, mostThreads()).Touched};
  Footprint Ranges(C, Sizes.Touched);
  if (Ranges.layout(C) != Layout())
    throw GiveUp(SerialReason::Overlap);
  uint64_t Steps = std::max<uint64_t>(Sizes.Steps, 1);
  if (!find([&](const Entry &E) {
        return E.Trips == C.Args.trips && E.Plan.Steps == Steps;
      }))
    add(scheduleForDevice(C.kernels(), C.executorTrips(), Steps), C.Args.trips,
        std::nullopt);
  return Ranges;
}

void DeviceLoop::prepareSparse(const Call &C, Deadline Due, bool TrackPages,
                               DeviceStats &Stats) {
  if (find([&](Entry &E) {
        return E.Key && E.Key->mayMatch(C) &&
               E.Guard.matches(E.Key->IndexData, C, {}, TrackPages);
      }))
    return;
  Nanoseconds Start = now();
  Inspection Found = inspect(C, Due);
  add(scheduleForDevice(Found.Dependences), C.Args.trips, std::move(Found.Key));
  ++Stats.Inspections;
  Stats.InspectTime += now() - Start;
}

/// One thread of a GPU is dozens of times slower than a core, and a level takes
/// at least a few accesses to its memory.
static bool mayBeat(const DeviceSchedule &Plan, Nanoseconds Time) {
  constexpr uint64_t LeastWidth = 64;
  return Plan.Items >= LeastWidth * Plan.numLevels() &&
         static_cast<Nanoseconds>(Plan.numLevels()) * Microsecond < Time;
}

void DeviceLoop::run(const Call &C, DeviceState &State,
                     const std::optional<Rival> &Other, Caller &From,
                     DeviceStats &Stats) {
  if (!C.executorTrips())
    throw GiveUp(SerialReason::TooNarrow);
  std::optional<Footprint> Tiled;
  if (C.has(SPWAVE_TILED))
    Tiled = prepareTiled(C);
  else
    prepareSparse(C, Other ? Other->Due : Deadline(), State.TrackPages, Stats);
  Entry &Own = Entries.front();
  Stats.Levels = Own.Plan.numLevels();
  if (Other && !mayBeat(Own.Plan, Other->Time))
    throw DeviceError(DeviceError::ThisCall,
                      "too few of its iterations are independent for a GPU");
  if (Own.Key) {
    if (C.kernels().pack && Own.Key->Ranges.writesAny(C, Own.Key->Values))
      throw DeviceError(DeviceError::ThisCall,
                        "the loop may write the matrix that it reads");
    Own.Key->lendTables(C);
  }
  if (!Code)
    Code = State.Memory.Target.load(C.kernels());
  runOnDevice(C,
              {*Code, Tiled ? *Tiled : Own.Key->Ranges, Own.Plan,
               Tiled ? nullptr : &*Own.Key, Own.Resident},
              State, From);
}

void DeviceLoop::evict() {
  for (Entry &Each : Entries)
    Each.Resident = {};
}
