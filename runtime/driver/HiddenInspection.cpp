//===- HiddenInspection.cpp - A trace on the helper -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/HiddenInspection.h"

using namespace spwave::rt;

/// Count the jobs that may be running a module's code, and the modules that are
/// waiting for them to end.
static constinit std::atomic<unsigned> NumHidden = 0, NumUnloading = 0;

bool spwave::rt::mayHideInspection(const Call &C) {
  return C.Info.env_bytes && mostThreads() > 1;
}

std::shared_ptr<HiddenInspection>
HiddenInspection::start(const Call &C, Survey &Known, Nanoseconds Expected,
                        Nanoseconds Allowance) {
  // Independent iterations are sure to gain, and the threads can share their
  // audit. To wait for the helper would cost more.
  bool IsIndependent =
      Known.Tracing.Modes.empty() && !Known.Found.Edges.hasEdges();
  bool IsDear = (C.Info.audit && !IsIndependent) ||
                std::ranges::count(Known.Tracing.Modes, TraceAddresses);
  // Overlaps depend on where the arrays lie.
  if (!IsDear || !mayHideInspection(C) || Known.Found.TeamSize < 2 ||
      !Known.Overlaps.empty() || !Snapshot::isCompact(C, Known.Found.Touched))
    return nullptr;
  auto Job = std::make_shared<HiddenInspection>(C, Known);
  std::function<void()> Finish = [Job, Allowance] {
    Job->finish(Allowance);
    --NumHidden;
  };
  ++NumHidden;
  if (startHelper(std::move(Finish), Expected))
    return Job;
  --NumHidden;
  Known = std::move(Job->Known);
  return nullptr;
}

void HiddenInspection::finish(Nanoseconds Allowance) noexcept {
  Nanoseconds Start = threadTime();
  Failure = reasonOfFailure([&] {
    if (Copy)
      Result = complete(Copy->call(), std::move(Known),
                        {.End = Start + Allowance,
                         .Clock = threadTime,
                         .Cancellations = &NumUnloading});
  });
  Copy.reset();
  Time = threadTime() - Start;
  IsDone = true;
}

void spwave::rt::cancelHiddenInspection() {
  if (!NumHidden)
    return;
  ++NumUnloading;
  awaitHelper();
  --NumUnloading;
}
