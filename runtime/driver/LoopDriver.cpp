//===- LoopDriver.cpp - Deciding how each call runs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/LoopDriver.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/support/Unchecked.h"

using namespace spwave::rt;

static bool bearsStamp(const spwave_helper &Helper) {
  // Sanitizers and patchable entries put bytes of their own in between.
  constexpr uintptr_t Reach = 64;
  auto Code = reinterpret_cast<uintptr_t>(Helper.address);
  if (!isReadable(Code - Reach, Code))
    return false;
  for (uintptr_t Back = sizeof Helper.stamp; Back <= Reach; ++Back)
    if (equalUnchecked(reinterpret_cast<const char *>(Code - Back),
                       &Helper.stamp, sizeof Helper.stamp))
      return true;
  return false;
}

LoopDriver::LoopDriver(Context &Shared, const spwave_loop_info &Info)
    : Shared(Shared),
      Lock(Shared.LoopLocks[Shared.NextLoopLock++ % Shared.LoopLocks.size()]),
      HasOwnHelpers(std::ranges::all_of(
          std::span(Info.helpers, Info.num_helpers), bearsStamp)) {
  if (Shared.Options.reports())
    Stats = {Info.function, Info.file, Info.line, Info.copy};
}

Decision LoopDriver::decide(const Call &C) {
  if (Shared.Options.Schedule.Kind == Mode::Serial)
    return {.Reason = SerialReason::Requested};
  if (!HasOwnHelpers)
    return {.Reason = SerialReason::OtherHelper};
  if (Shared.Options.CheckPromises && !C.has(SPWAVE_TILED)) {
    std::lock_guard Held(Shared.Lock);
    Shared.Promised.check();
  }
  Guard Held(Lock);
  if (isAuto() && C.size() < MinTrips)
    return {.Reason = SerialReason::TooShort};
  Decision D = choose(C, Held);
  assert(!D.Job.Plan == (D.Reason != SerialReason::None));
  return D;
}

uint64_t LoopDriver::finish(const Call &C, const Ticket &Receipt,
                            unsigned TeamSize) {
  if (Shared.Options.Schedule.Kind == Mode::Serial || !HasOwnHelpers)
    return UINT64_MAX;
  Nanoseconds Time = now() - Receipt.Start;
  Guard Held(Lock);
  // The size of a nest can be far too high, as for a narrow triangle.
  if (Receipt.isPlainSerial() && Time < ShortCall && C.size() <= MaxShortSize)
    MinTrips =
        std::max(MinTrips, (Time < ShortCall / 2 ? 2 : 1) * C.size() + 1);
  uint64_t Result = MinTrips;
  learn(C, Receipt, Time, TeamSize, Held);
  return Result;
}
