//===- RowCache.h - What the row inspector has found ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_ROWCACHE_H
#define SPWAVE_RUNTIME_DRIVER_ROWCACHE_H

#include "runtime/inspector/RowInspector.h"
#include <memory>
#include <mutex>

namespace spwave::rt {

/// Serves one tiled loop. Its lock guards this.
class RowCache {
public:
  /// Does what inspectRow does, and inspects only if no earlier call was like
  /// \p C. That may take \p Patience, if it is given, and four times as long
  /// after each time that it has run out.
  void find(const Call &C, std::span<const int64_t> Pitches,
            std::optional<Nanoseconds> Patience,
            std::vector<RangeList> &Touched, std::mutex &Lock);

private:
  struct Entry {
    std::vector<RangeList> Touched;
    std::vector<std::byte> IndexData = {};
    SerialReason Verdict = SerialReason::None;
  };

  /// By the trip count, the scalars and the pitches.
  std::map<std::vector<uint64_t>, std::shared_ptr<const Entry>> Entries;
  unsigned Timeouts = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_ROWCACHE_H
