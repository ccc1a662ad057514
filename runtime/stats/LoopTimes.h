//===- LoopTimes.h - Where a loop's time went -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_LOOPTIMES_H
#define SPWAVE_RUNTIME_STATS_LOOPTIMES_H

#include "runtime/support/Clock.h"
#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace spwave::rt {

/// A scheduled call is compared with the fastest serial one of about its size,
/// so that a cold first call does not flatter it.
class LoopTimes {
public:
  /// Notes time that the original loop would not have taken.
  void addOverhead(Nanoseconds Time) { Total += Time; }

  /// Notes the time of serial calls that no scheduled one is compared with.
  void addSerial(Nanoseconds Time) {
    Total += Time;
    Serial += Time;
  }

  /// Notes a call of \p Size iterations.
  void addCall(uint64_t Size, Nanoseconds Time, bool Scheduled) {
    Total += Time;
    Size = std::max<uint64_t>(Size, 1);
    Class &Peers = BySize[std::bit_width(Size) - 1];
    if (Scheduled) {
      Peers.ScheduledSize += static_cast<double>(Size);
      return;
    }
    Serial += Time;
    double Pace = static_cast<double>(Time) / static_cast<double>(Size);
    Peers.BestPace = std::min(Pace, Peers.BestPace.value_or(Pace));
  }

  Nanoseconds total() const { return Total; }

  /// Nothing if some scheduled call has no serial one to be compared with.
  std::optional<double> speedUp() const {
    auto Alone = static_cast<double>(Serial);
    for (const Class &Peers : BySize) {
      if (Peers.ScheduledSize != 0 && !Peers.BestPace)
        return std::nullopt;
      Alone += Peers.ScheduledSize * Peers.BestPace.value_or(0);
    }
    if (Total == 0)
      return std::nullopt;
    return Alone / static_cast<double>(Total);
  }

private:
  struct Class {
    double ScheduledSize = 0;
    std::optional<double> BestPace;
  };

  std::array<Class, 64> BySize = {};
  Nanoseconds Total = 0, Serial = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_LOOPTIMES_H
