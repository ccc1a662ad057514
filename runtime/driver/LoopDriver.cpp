//===- LoopDriver.cpp - Deciding how each call runs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/LoopDriver.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/support/Unchecked.h"

using namespace spwave::rt;

/// A call shorter than this cannot repay a visit, a fork and a fingerprint.
static constexpr Nanoseconds ShortCall = 20 * Microsecond;
/// No call that really is this large can be so short.
static constexpr uint64_t MaxShortSize = uint64_t{1} << 20;
/// A serial loop comes to the runtime once in so long. A visit, with cold
/// caches, takes about ten microseconds.
static constexpr Nanoseconds PauseLength = 3 * Millisecond;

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
    Stats = std::make_unique<LoopStats>(Info.function, Info.file, Info.line,
                                        Info.copy, Info.id);
  if (std::ranges::count(std::span(Info.executors, Info.num_executors),
                         SPWAVE_DEVICE, &spwave_executor::kind))
    Offloader = std::make_unique<DeviceDriver>(Shared, Lock, Stats.get());
}

bool LoopDriver::skips(const Call &C) {
  uint64_t Kind = kindOf(C);
  Pause &P = pauseOf(Kind);
  if (P.Kind != Kind || P.Taken >= P.Granted)
    return false;
  ++P.Taken;
  return true;
}

/// Returns the calls that were skipped.
unsigned LoopDriver::endPause(Pause &P) {
  P.Granted = 0;
  unsigned Skipped = P.Taken.exchange(0);
  if (Stats)
    Stats->addSkipped(Skipped, Skipped * P.Time);
  return Skipped;
}

std::optional<LoopStats> LoopDriver::takeStats() {
  Guard Held(Lock);
  for (Pause &P : Pauses)
    endPause(P);
  if (!Stats)
    return std::nullopt;
  Stats->countShortCalls(now());
  return *Stats;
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
  if (isAuto() && C.size() < MinSize)
    return {.Reason = SerialReason::TooShort};
  Guard Held(Lock);
  Pause &P = pauseOf(kindOf(C));
  unsigned Skipped = P.Kind == kindOf(C) ? endPause(P) : 0;
  Decision D = choose(C, Held);
  D.Job.TrackPages = Shared.Options.TrackPages;
  assert(!D.Job.Plan == (D.Reason != SerialReason::None));
  D.Receipt.Calls += Skipped;
  return D;
}

void LoopDriver::finish(const Call &C, const Ticket &Receipt, Nanoseconds End,
                        unsigned TeamSize) {
  Nanoseconds Time = End - Receipt.Start;
  // The size of a nest can be far too high, as for a narrow triangle.
  if (Receipt.Start && !Receipt.Threads && !Receipt.EntryId &&
      Time < ShortCall && C.size() <= MaxShortSize &&
      (isAuto() || isAlwaysSerial()))
    MinSize =
        std::max(minSize(), (Time < ShortCall / 2 ? 2 : 1) * C.size() + 1);
  if (isAlwaysSerial() || (isAuto() && !Receipt.Threads && C.size() < MinSize))
    return;
  Shared.Experiments.noteLoops(Time * Receipt.Calls, End);
  Guard Held(Lock);
  // The helper gets on only during calls that the runtime sees.
  if (Receipt.Rests && !helperTime() && !Shared.Options.CheckPromises) {
    Pause &P = pauseOf(kindOf(C));
    endPause(P);
    P.Kind = kindOf(C);
    P.Time = Time;
    P.Granted = PauseLength / std::max(Time, ShortCall / 2);
  }
  learn(C, Receipt, {Receipt.Start, End, Receipt.Calls}, TeamSize, Held);
}
