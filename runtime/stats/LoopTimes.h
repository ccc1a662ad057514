//===- LoopTimes.h - Where a loop's time went -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_LOOPTIMES_H
#define SPWAVE_RUNTIME_STATS_LOOPTIMES_H

#include "runtime/support/Clock.h"
#include "runtime/support/RecentTime.h"
#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace spwave::rt {

/// What the transformed loops that a thread has called add up to.
struct LoopTotals {
  LoopTotals operator-(const LoopTotals &Earlier) const {
    return {Time - Earlier.Time, Saved - Earlier.Saved};
  }

  Nanoseconds Time = 0;
  Nanoseconds Saved = 0; ///< Against the original loops, as far as is known.
};

/// A scheduled call is compared with the median of the latest serial ones of
/// about its size, so that a cold first call does not flatter it.
class LoopTimes {
public:
  /// Notes time that the original loop would not have taken.
  void addOverhead(Nanoseconds Time) { Overhead += Time; }

  /// Notes the time of serial calls that no scheduled one is compared with.
  void addSerial(Nanoseconds Time) { Serial += Time; }

  /// Notes a call of \p Size iterations, within which other loops account for
  /// \p Nested. Returns what it has saved, if that is known yet.
  Nanoseconds addCall(uint64_t Size, Nanoseconds Time, bool Scheduled,
                      LoopTotals Nested = {}) {
    Class &Peers = BySize[classOf(Size)];
    if (Scheduled) {
      Peers.Units += unitsIn(Size);
      Peers.Time += Time;
      return Peers.savingOf(unitsIn(Size), Time);
    }
    Serial += Time;
    Inner = {Inner.Time + Nested.Time, Inner.Saved + Nested.Saved};
    Peers.Serial.add(static_cast<Nanoseconds>(
        static_cast<double>(Time + Nested.Saved) / unitsIn(Size)));
    return 0;
  }

  /// How long a scheduled call of \p Size takes, if there has been none that is
  /// serial to compare it with.
  std::optional<Nanoseconds> uncomparedTime(uint64_t Size) const {
    const Class &Peers = BySize[classOf(Size)];
    if (!Peers.isUncompared())
      return std::nullopt;
    return static_cast<Nanoseconds>(static_cast<double>(Peers.Time) /
                                    Peers.Units * unitsIn(Size));
  }

  Nanoseconds scheduled() const {
    Nanoseconds Sum = 0;
    for (const Class &Peers : BySize)
      Sum += Peers.Time;
    return Sum;
  }

  Nanoseconds total() const { return Overhead + Serial + scheduled(); }

  /// Less the time of the transformed loops within it.
  Nanoseconds own() const {
    return std::max<Nanoseconds>(total() - Inner.Time, 0);
  }

  /// By this loop itself. A scheduled call with no serial one to be compared
  /// with counts as saving nothing.
  Nanoseconds saved() const {
    Nanoseconds Sum = -Overhead;
    for (const Class &Peers : BySize)
      Sum += Peers.savingOf(Peers.Units, Peers.Time);
    return Sum;
  }

  /// Nothing if there is such a call.
  std::optional<double> speedUp() const {
    if (total() == 0 || std::ranges::any_of(BySize, &Class::isUncompared))
      return std::nullopt;
    return static_cast<double>(total() + saved() + Inner.Saved) /
           static_cast<double>(total());
  }

private:
  static size_t classOf(uint64_t Size) { return std::bit_width(Size | 1) - 1; }

  /// A *unit* is the least size of a class.
  static double unitsIn(uint64_t Size) {
    return std::max(static_cast<double>(Size) /
                        static_cast<double>(std::bit_floor(Size | 1)),
                    1.0);
  }

  struct Class {
    bool isUncompared() const { return Units != 0 && !Serial.count(); }
    Nanoseconds savingOf(double Amount, Nanoseconds Taken) const {
      return Serial.count()
                 ? static_cast<Nanoseconds>(
                       Amount * static_cast<double>(Serial.typical())) -
                       Taken
                 : 0;
    }

    RecentTime Serial; ///< For one unit.
    // Of all scheduled calls.
    double Units = 0;
    Nanoseconds Time = 0;
  };

  std::array<Class, 64> BySize = {};
  Nanoseconds Overhead = 0, Serial = 0;
  LoopTotals Inner;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_LOOPTIMES_H
