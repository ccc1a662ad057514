//===- TilingPolicy.cpp - When a tiled loop runs in parallel --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/TilingPolicy.h"
#include <bit>

using namespace spwave::rt;

/// What \p Time would be for the smallest size of its class.
static Nanoseconds scaled(Nanoseconds Time, uint64_t Size) {
  return static_cast<Nanoseconds>(static_cast<__int128>(Time) *
                                  std::bit_floor(Size) / Size);
}

SerialReason TilingPolicy::choose(uint64_t Size, uint32_t Cost) {
  SizeClass &Class = Classes[std::bit_width(Size)];
  if (Class.Choices)
    return Class.Choices->choose();
  if (Size < MinCyclesAtOnce / Cost)
    return SerialReason::WarmingUp;
  return Class.Credit ? SerialReason::None : SerialReason::Remeasuring;
}

void TilingPolicy::observeSerial(uint64_t Size, Nanoseconds Time) {
  SizeClass &Class = Classes[std::bit_width(Size)];
  if (Class.Choices)
    return Class.Choices->observeSerial(scaled(Time, Size));
  Class.Serial.add(scaled(Time, Size));
  Class.Spent += Time;
  if (Class.Spent >= ThreadStartUp)
    Class.Choices.emplace(/*HasSchedule=*/true, Class.Serial);
}

void TilingPolicy::observeAttempt(uint64_t Size, Nanoseconds Time,
                                  bool Succeeded) {
  SizeClass &Class = Classes[std::bit_width(Size)];
  if (Class.Choices)
    Class.Choices->observeScheduled(scaled(Time, Size));
  else
    Class.Credit = Succeeded && Class.Credit ? Class.Credit - 1 : 0;
}
