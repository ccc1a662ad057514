//===- Context.cpp - What all loops share ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Context.h"
#include "runtime/os/Host.h"

using namespace spwave::rt;

Machine Context::machineFor(Nanoseconds Time) {
  if (Options.Schedule.Kind == Mode::Auto && Experiments.allowsThreads(Time))
    limitTeams(TeamLimit::FreeCores);
  return describeMachine();
}

void Context::reviewMemory() {
  // It takes a thousandth of that to ask.
  constexpr Nanoseconds Interval = 200 * Millisecond;
  Nanoseconds Time = now();
  if (Time < NextReview.load(std::memory_order_relaxed))
    return;
  NextReview = Time + Interval;
  // The files cannot be read within a budget that is spent.
  ExtraMemory.setLimit(
      std::max(ExtraMemory.limit(), ExtraMemory.used() + (1U << 20)));
  size_t Room = availableMemory() + ExtraMemory.used();
  ExtraMemory.setLimit(std::min(Options.MaxMemory.value_or(Room / 4), Room));
  std::lock_guard Held(Lock);
  Cache.setCapacity(cacheCapacity());
  Workspaces.giveBack(Workspaces.borrow());
}
