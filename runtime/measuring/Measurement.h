//===- Measurement.h - Where a measured program spends its time -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A thread samples the stacks that the probes keep. Where several of the
/// program's threads are in sites, each gets an equal part of the sample's
/// time. It also asks for a longer trace of each loop that has run long enough
/// to deserve one.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEASURING_MEASUREMENT_H
#define SPWAVE_RUNTIME_MEASURING_MEASUREMENT_H

#include "runtime/measuring/Dependences.h"
#include "runtime/measuring/Registry.h"
#include "runtime/measuring/StackTree.h"
#include "runtime/probes.h"
#include <atomic>
#include <memory>
#include <mutex>

namespace spwave::rt {

struct Measurement {
  /// The most records in each of a loop's traces, in their order.
  static constexpr std::array<uint32_t, 5> TraceLengths = {
      1 << 14, 1 << 17, 1 << 20, 1 << 21, 1 << 21};

  struct SiteState {
    std::atomic<uint8_t> Traces = 0;
    float Seconds = 0; ///< Sampled in it, and in the sites within it.
  };

  /// Whether tracing has so far been a small enough part of the run.
  bool mayTrace() const;

  /// Whether the run can afford to lose \p Time to a serial call that is made
  /// only for comparison. If so, it counts as lost.
  bool affordComparison(Nanoseconds Time);

  std::atomic<Nanoseconds> Comparing = 0;
  std::atomic<bool> IsReplaying = false;

  /// The sampler writes these without a lock.
  StackTree Stacks;
  std::vector<SiteState> States = std::vector<SiteState>(Registry::MaxSites);
  std::atomic<Nanoseconds> Sampled = 0, Tracing = 0;

  std::mutex Lock; ///< Guards all that follows.
  Registry Known;
  std::map<uint32_t, Dependences> Traced; ///< By site.
};

/// Null unless a module has been registered in this process.
Measurement *measurement();

/// Starts the sampler, the first time. It needs a visit, and throws
/// std::bad_alloc.
void registerModule(spwave_module &Module);

/// The calling thread's stack of sites.
spwave_thread &attachThread();

/// Lets the calling thread's innermost site be traced. It is a transformed loop
/// that cannot run in parallel.
void noteObstacle();

/// Whether the calling thread is being traced, so that its loops must be
/// serial.
bool isTracing();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEASURING_MEASUREMENT_H
