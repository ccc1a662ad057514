//===- TilingPolicy.h - When a tiled loop runs in parallel ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A tiled loop costs little to prepare, so a long call runs in parallel at
/// once, and is compared with the serial loop later. A shorter one is first
/// timed. Calls whose sizes have as many binary digits share their
/// measurements.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_TILINGPOLICY_H
#define SPWAVE_RUNTIME_TUNING_TILINGPOLICY_H

#include "runtime/tuning/Tuner.h"
#include <map>
#include <optional>

namespace spwave::rt {

/// Reads no clock. Not thread-safe.
class TilingPolicy {
public:
  /// Why a call is to be serial, if it is. \p Cost is spwave_tiling::cost.
  SerialReason choose(uint64_t Size, uint32_t Cost);
  void observeSerial(uint64_t Size, Nanoseconds Time);
  /// \p Time includes the serial loop if the attempt has failed.
  void observeAttempt(uint64_t Size, Nanoseconds Time, bool Succeeded);

  unsigned maxThreads() const { return MaxThreads; }
  /// Notes that the private copies of \p Threads were not to be had.
  void useFewerThreads(unsigned Threads) {
    MaxThreads = std::max(Threads / 2, 2U);
  }

private:
  struct SizeClass {
    /// Calls that may still run in parallel with nothing to compare them with.
    unsigned Credit = 24;
    Nanoseconds Spent = 0;
    RecentTime Serial;
    std::optional<Tuner> Choices;
  };

  std::map<int, SizeClass> Classes;
  unsigned MaxThreads = UINT32_MAX;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_TILINGPOLICY_H
