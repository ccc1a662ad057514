//===- DeviceDriver.cpp - Sends calls to a device -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/DeviceDriver.h"
#include "runtime/driver/Shape.h"

using namespace spwave::rt;

/// A loop with ever new sizes forgets them all once it has seen this many.
static constexpr size_t MaxSizes = 256;

DeviceDriver::DeviceDriver(Context &Shared, std::mutex &Lock, LoopStats *Stats)
    : Shared(Shared), Lock(Lock), Stats(Stats) {
  Mode Kind = Shared.Options.Schedule.Kind;
  IsRuledOut = Kind != Mode::Auto && Kind != Mode::Device;
  if (Stats)
    Stats->OnDevice = {
        .Reason =
            IsRuledOut ? "SPWAVE_SCHEDULE is neither auto nor device" : ""};
}

bool DeviceDriver::attempt(const Call &C, const std::optional<Rival> &Other,
                           Caller &From) {
  DeviceStats Own;
  SerialReason Failure = reasonOfFailure([&] {
    try {
      if (!From.Environment.roundsToNearest() ||
          !From.Environment.keepsDenormals())
        throw DeviceError(DeviceError::ThisCall,
                          "the program has changed the rounding mode, or "
                          "flushes denormals to zero");
      Shared.reviewMemory();
      offload(C, this, Shared.Options, Other, From, Own);
      Own.Calls = 1;
    } catch (const DeviceError &Error) {
      if (Error.Affects != DeviceError::ThisCall)
        IsRuledOut = true;
      Own.Reason = Error.what();
    }
  });
  // With no memory, only the statistics are lost.
  reasonOfFailure([&] {
    if (Failure != SerialReason::None)
      Own.Reason = describe(Failure);
    std::lock_guard Held(Lock);
    if (Stats)
      Stats->noteDevice(Own);
  });
  return Own.Calls;
}

DeviceTicket DeviceDriver::offer(const Call &C, Caller &From) {
  if (IsRuledOut)
    return {};
  if (Shared.Options.Schedule.Kind == Mode::Device)
    return {.Ran = attempt(C, std::nullopt, From)};

  DeviceTicket Receipt = {.Start = now()};
  Nanoseconds Room = Shared.Experiments.room(Receipt.Start);
  std::unique_lock Held(Lock);
  auto Found = Tuners.find(shapeOf(C));
  DeviceTuner Fresh, &Own = Found == Tuners.end() ? Fresh : Found->second;
  Receipt.Chosen = Own.choose(hasTriedDevice(), Room);
  if (!Receipt.Chosen.usesDevice()) {
    if (const char *Why = Own.reason(); Why && Stats)
      Stats->noteDevice({.Reason = Why});
    return Receipt;
  }
  Rival Other = {Own.cpuTime(), {Receipt.Start + Room}};
  Held.unlock();
  Receipt.Ran = attempt(C, Other, From);
  return Receipt;
}

void DeviceDriver::finish(const Call &C, const DeviceTicket &Receipt,
                          Nanoseconds End, unsigned Calls) {
  if (!Receipt.Start)
    return;
  uint64_t Shape = shapeOf(C);
  std::lock_guard Held(Lock);
  if (!Tuners.contains(Shape)) {
    if (End - Receipt.Start < DeviceTuner::ShortCall)
      return;
    if (Tuners.size() == MaxSizes)
      Tuners.clear();
  }
  Shared.Experiments.charge(Tuners[Shape].observe(Receipt.Chosen, Receipt.Ran,
                                                  {Receipt.Start, End, Calls}));
}
