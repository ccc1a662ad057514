//===- DeviceLoop.cpp - One loop's schedules for a device -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/offload/DeviceLoop.h"
#include "runtime/inspector/NestBounds.h"

using namespace spwave::rt;

DeviceCache::Entry &DeviceLoop::prepareTiled(const Call &C,
                                             std::optional<Footprint> &Ranges) {
  NestBounds Sizes = C.tiling().bound
                         ? boundNest(C)
                         : NestBounds{findExtents(C, mostThreads()).Touched};
  if (Ranges.emplace(C, Sizes.Touched).layout(C) != Layout())
    throw GiveUp(SerialReason::Overlap);
  uint64_t Steps = std::max<uint64_t>(Sizes.Steps, 1);
  if (Entry *Known = Cache.find(this, [&](const Entry &E) {
        return E.Trips == C.Args.trips && E.Plan.Steps == Steps;
      }))
    return *Known;
  return Cache.add(this,
                   scheduleForDevice(C.kernels(), C.executorTrips(), Steps),
                   C.Args.trips);
}

DeviceCache::Entry &DeviceLoop::prepareSparse(const Call &C, Deadline Due,
                                              bool TrackPages,
                                              DeviceStats &Stats) {
  if (Entry *Known = Cache.find(this, [&](Entry &E) {
        return E.Key && E.Key->mayMatch(C) &&
               E.Guard.matches(E.Key->IndexData, C, {}, TrackPages);
      }))
    return *Known;
  Nanoseconds Start = now();
  Inspection Found = inspect(C, Due);
  Entry &New = Cache.add(this, scheduleForDevice(Found.Dependences),
                         C.Args.trips, std::move(Found.Key));
  ++Stats.Inspections;
  Stats.InspectTime += now() - Start;
  return New;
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
  Entry &Own = C.has(SPWAVE_TILED)
                   ? prepareTiled(C, Tiled)
                   : prepareSparse(C, Other ? Other->Due : Deadline(),
                                   State.TrackPages, Stats);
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
