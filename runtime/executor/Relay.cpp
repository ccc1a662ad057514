//===- Relay.cpp - Runs the pipeline of a schedule ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/executor/Relay.h"
#include <cassert>

using namespace spwave::rt;

void Relay::run(Dispatcher::Server Serve, unsigned MaxThreads, Sequel Next) {
  Stopping = false;
  onEachThread(
      [&](unsigned Thread, unsigned Size) {
        TeamSize.store(Size, std::memory_order_relaxed);
        Serve(Thread);
      },
      std::min(MaxThreads, Plan.threads()), Next);
}

/// Returns false if the run has been abandoned.
bool Relay::await(Runner &Own, Schedule::Wait Wait) {
  if (Own.Seen.Counter == Wait.Counter && Own.Seen.Value >= Wait.Value)
    return true;
  const std::atomic<uint32_t> &Progress = Counters[Wait.Counter].Value;
  if (Tail.IsReluctant)
    for (uint32_t Old = Wanted;
         Old < Wait.Value && !Wanted.compare_exchange_weak(Old, Wait.Value);)
      ;
  uint32_t Value = 0;
  for (Waiter Turn;
       (Value = Progress.load(std::memory_order_acquire)) < Wait.Value;
       Turn.pause())
    if (Abandoned.load(std::memory_order_relaxed))
      return false;
  Own.Seen = {Wait.Counter, Value};
  return true;
}

void Relay::letNextGoAhead(const Runner &Own) {
  bool IsAhead =
      Own.Position && Counters[(Own.Position - 1) % Counters.size()].Value <
                          Tail.FirstPart[Own.Position];
  if (IsAhead || TeamSize < 2 || Own.Position + 1 == Tail.size())
    return;
  for (Waiter Turn; Wanted <= Own.Part && !Stopping;)
    Turn.pause();
}

bool Relay::beginPart(Runner &Own) {
  const Schedule::Pipeline::Part &Part = Tail.Parts[Own.Part];
  for (uint32_t Index = Part.WaitBegin; Index < Part.WaitEnd; ++Index)
    if (!await(Own, Plan.Waits[Index]))
      return false;
  if (Tail.IsReluctant)
    letNextGoAhead(Own);
  return true;
}

void Relay::signal(Runner &Own) {
  orderStreamingStores();
  Counters[Own.Position % Counters.size()].Value.store(
      ++Own.Part, std::memory_order_release);
}

uint64_t Relay::nextPart(unsigned Thread) {
  Runner &Own = Runners[Thread];
  signal(Own);
  if (!beginPart(Own))
    return 0;
  uint64_t Steps = Tail.Parts[Own.Part].Steps;
  return Steps ? Steps : UINT64_MAX;
}

const spwave_task *Relay::nextTask(unsigned Thread) {
  Runner &Own = Runners[Thread];
  if (std::exchange(Own.IsRunning, false)) {
    assert(Own.Part + 1 == Tail.FirstPart[Own.Position + 1] &&
           "the executor has counted other steps than the trace");
    if (Own.Position && !await(Own, {(Own.Position - 1) % Plan.threads(),
                                     Tail.FirstPart[Own.Position]}))
      return nullptr;
    signal(Own);
  }
  if (Own.Looks.isDue(1) && isInterrupted())
    Stopping = true;
  if (Stopping)
    return nullptr;
  Own.Position = Taken++;
  if (Own.Position >= Tail.size())
    return nullptr;
  Own.Part = Tail.FirstPart[Own.Position];
  if (!beginPart(Own))
    return nullptr;
  Own.IsRunning = true;
  const uint32_t *Iteration = &Plan.Order[Tail.Begin + Own.Position];
  Own.Task = {Iteration, Iteration + 1, Tail.Parts[Own.Part].Steps, 0};
  return &Own.Task;
}
