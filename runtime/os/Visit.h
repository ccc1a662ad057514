//===- Visit.h - The visit that is under way ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_VISIT_H
#define SPWAVE_RUNTIME_OS_VISIT_H

#include "runtime/os/Affinity.h"
#include "runtime/os/Signals.h"
#include "runtime/support/Clock.h"
#include <atomic>
#include <optional>

namespace spwave::rt {

/// It lives on the program's stack, so it is kept small.
struct Visit {
  /// The processors that the caller may use.
  const CpuMask &processors() {
    return Processors ? *Processors : Processors.emplace();
  }

  bool isTimeToLook();

  HeldSignals Signals;
  std::optional<CpuMask> Processors;
  Nanoseconds NextLook = 0;  ///< For signals.
  Nanoseconds FirstSeen = 0; ///< When one was found waiting.
  /// How the caller tells its team of an interruption.
  std::atomic<bool> Interrupted = false, GivenUp = false;
};

/// The visit that the calling thread makes or works for, if any.
struct VisitOfThread {
  Visit *Shared = nullptr;
  bool IsCaller = false;
};

/// This model has all the library's thread-local storage allocated with the
/// thread. After dlopen it would be on first use, and a failure would abort.
[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local VisitOfThread CurrentVisit;

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_VISIT_H
