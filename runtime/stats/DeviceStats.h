//===- DeviceStats.h - What a loop has done on a device -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_DEVICESTATS_H
#define SPWAVE_RUNTIME_STATS_DEVICESTATS_H

#include "runtime/support/Clock.h"
#include "runtime/support/Traffic.h"
#include <string>

namespace spwave::rt {

/// docs/reference.md describes the keys.
struct DeviceStats {
  /// Takes in those of one more attempt.
  void operator+=(const DeviceStats &Latest) {
    Calls += Latest.Calls;
    Moved += Latest.Moved;
    Inspections += Latest.Inspections;
    InspectTime += Latest.InspectTime;
    Levels = Latest.Levels ? Latest.Levels : Levels;
    Name = Latest.Name.empty() ? Name : Latest.Name;
    Reason = Latest.Reason.empty() ? Reason : Latest.Reason;
  }

  uint64_t Calls = 0;
  Traffic Moved = {};
  uint64_t Inspections = 0, Levels = 0;
  Nanoseconds InspectTime = 0;
  std::string Name = {};
  std::string Reason = {}; ///< Why the latest call on the CPU was there.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_DEVICESTATS_H
