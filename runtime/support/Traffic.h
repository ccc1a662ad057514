//===- Traffic.h - What has passed between host and device ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_TRAFFIC_H
#define SPWAVE_RUNTIME_SUPPORT_TRAFFIC_H

#include <cstdint>

namespace spwave::rt {

struct Traffic {
  void operator+=(const Traffic &More) {
    BytesIn += More.BytesIn;
    BytesOut += More.BytesOut;
    Launches += More.Launches;
  }

  uint64_t BytesIn = 0, BytesOut = 0; ///< To the device, and from it.
  uint64_t Launches = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_TRAFFIC_H
