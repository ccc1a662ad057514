//===- Annotations.cpp - The entry points behind spwave.h -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Process.h"
#include "runtime/os/Host.h"

using namespace spwave::rt;

/// Calls \p Action under Context::Lock, if that is safe and there is the
/// memory. Returns whether it has.
template <typename Callable> static bool steer(Callable Action) {
  bool Done = false;
  visit([&](Caller &) {
    if (canThrow())
      reasonOfFailure([&] {
        std::lock_guard Guard(process().Lock);
        Action(process());
        Done = true;
      });
  });
  return Done;
}

void spwave_begin_promise(const void *Start, uint64_t Bytes, const char *Name) {
  steer([&](Process &P) { P.Promised.begin(Start, Bytes, Name); });
}

void spwave_end_promise(const void *Start) {
  if (!steer([&](Process &P) { P.Promised.end(Start); }))
    Promises::distrust();
}

void spwave_clear_cache() {
  steer([](Process &P) {
    awaitHelper();
    P.Cache.clear();
    P.Workspaces = {};
    releaseDevice();
  });
}
