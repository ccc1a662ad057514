//===- Steering.cpp - The entry points behind spwave.h --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Process.h"

using namespace spwave::rt;

/// Calls \p Action under the runtime's lock, if there is the memory. Without
/// it, a promise is not made, and one that was made ends all the same.
template <typename Callable> static void steer(Callable Action) {
  Visit Guest;
  if (!canThrow())
    return;
  try {
    std::lock_guard Guard(process().Lock);
    Action(process());
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch)
  }
}

void spwave_begin_promise(const void *Start, uint64_t Bytes, const char *Name) {
  steer([&](Process &P) { P.Promised.begin(Start, Bytes, Name); });
}

void spwave_end_promise(const void *Start) {
  steer([&](Process &P) { P.Promised.end(Start); });
}

void spwave_clear_cache() {
  steer([](Process &P) {
    P.Cache.clear();
    P.Workspaces = {};
  });
}
