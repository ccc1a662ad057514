//===- Execution.cpp - One run of a schedule ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Execution.h"
#include <thread>

using namespace spwave::rt;

/// A few microseconds. A longer wait suggests that the other thread has no
/// core, and might use this one.
static constexpr unsigned SpinsBeforeYielding = 512;

static void relaxProcessor() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

Execution::Execution(std::shared_ptr<const Schedule> ThePlan,
                     const std::fenv_t &Environment)
    : Plan(std::move(ThePlan)), Environment(Environment),
      Everything{0, Plan->Size, 0, 0, 0}, Counters(Plan->threads()),
      Workers(Plan->threads()) {}

spwave_worker *Execution::join(unsigned Thread, unsigned TeamSize) {
  if (Thread == 0)
    GrantedThreads = TeamSize;
  bool Alone = TeamSize < Plan->threads();
  if (Thread >= (Alone ? 1 : Plan->threads()))
    return nullptr;

  spwave_worker &Worker = Workers[Thread];
  const std::vector<Schedule::Task> &Tasks = Plan->TasksByThread[Thread];
  Worker.Parent = this;
  Worker.Next = Alone ? &Everything : Tasks.data();
  Worker.End = Worker.Next + (Alone ? 1 : Tasks.size());
  std::fegetenv(&Worker.OwnEnvironment);
  std::fesetenv(&Environment);
  return &Worker;
}

void Execution::await(spwave_worker &Worker, Schedule::Wait Wait) const {
  if (Worker.Seen.Counter == Wait.Counter && Worker.Seen.Value >= Wait.Value)
    return;
  const std::atomic<uint32_t> &Progress = Counters[Wait.Counter].Value;
  uint32_t Value = Progress.load(std::memory_order_acquire);
  for (uint64_t Spins = 0; Value < Wait.Value; ++Spins) {
    if (Spins < SpinsBeforeYielding)
      relaxProcessor();
    else
      std::this_thread::yield();
    Value = Progress.load(std::memory_order_acquire);
  }
  Worker.Seen = {Wait.Counter, Value};
}

const spwave_task *Execution::nextTask(spwave_worker &Worker) {
  if (Worker.Running)
    Counters[Worker.Running->Counter].Value.fetch_add(
        1, std::memory_order_release);
  if (Worker.Next == Worker.End) {
    Raised |= std::fetestexcept(FE_ALL_EXCEPT);
    std::fesetenv(&Worker.OwnEnvironment);
    return nullptr;
  }
  const Schedule::Task &Task = *(Worker.Running = Worker.Next++);
  for (uint32_t W = Task.WaitBegin; W < Task.WaitEnd; ++W)
    await(Worker, Plan->Waits[W]);
  Worker.Current = {Plan->Order.get() + Task.Begin,
                    Plan->Order.get() + Task.End};
  return &Worker.Current;
}

void Execution::restoreCaller() const {
  std::fesetenv(&Environment);
  if (int New = Raised & ~std::fetestexcept(FE_ALL_EXCEPT))
    std::feraiseexcept(New);
}

const spwave_task *spwave_next_task(spwave_worker *Worker) {
  return Worker ? Worker->Parent->nextTask(*Worker) : nullptr;
}
