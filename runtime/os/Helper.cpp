//===- Helper.cpp - A thread that works while the program runs ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// libomp has no parallel region that its caller need not wait for, so this one
/// thread is the runtime's own. It lasts as long as its job.
///
//===----------------------------------------------------------------------===//

#include "runtime/os/Helper.h"
#include "runtime/os/Host.h"
#include "runtime/os/LibompUse.h"
#include "runtime/os/ResourceProbe.h"
#include "runtime/os/Sandbox.h"
#include "runtime/os/Visit.h"
#include "runtime/os/Workers.h"
#include "runtime/support/Gate.h"
#include <memory>
#include <pthread.h>
#include <unistd.h>

using namespace spwave::rt;

namespace {
struct HelperState {
  /// The process that has a helper, or zero. Whoever sets it may set the rest.
  std::atomic<pid_t> Owner = 0;
  std::atomic<Nanoseconds> Expected = 0;
  std::atomic<pid_t> Id = 0;
  std::function<void()> *Job = nullptr;
};
} // namespace

static constinit HelperState Helper;
static constinit thread_local bool IsHelper = false;

bool spwave::rt::isHelper() { return IsHelper; }

pid_t spwave::rt::latestHelper() { return Helper.Id; }

static void release() {
  Helper.Expected = 0;
  Helper.Owner = 0;
  Helper.Owner.notify_all();
}

static void *help(void *) {
  Helper.Id = gettid();
  IsHelper = true;
  enlistWorker();
  HelpersGate.enter();
  revisit([](Caller &) {
    HelpersGate.leave();
    NeedsGate = true;
    (*Helper.Job)();
    delete Helper.Job;
    NeedsGate = false;
    HelpersGate.enter();
  });
  HelpersGate.leave();
  release();
  return nullptr;
}

/// It inherits the visit's signal mask.
static bool startThread(const CpuMask &Processors) {
  pthread_attr_t Attributes;
  pthread_t Handle = {};
  size_t Bytes = neededStackBytes();
  // A jump out of a loop would leave the gate open.
  if (jumpingAmong(UINT64_MAX) || hasNewFilter() ||
      !canStartThreads(1, Bytes) || pthread_attr_init(&Attributes) != 0)
    return false;
  bool Started =
      pthread_attr_setstacksize(&Attributes, Bytes) == 0 &&
      pthread_attr_setdetachstate(&Attributes, PTHREAD_CREATE_DETACHED) == 0 &&
      Processors.addTo(Attributes) &&
      pthread_create(&Handle, &Attributes, help, nullptr) == 0;
  pthread_attr_destroy(&Attributes);
  return Started;
}

bool spwave::rt::startHelper(std::function<void()> Job, Nanoseconds Expected) {
  // The kernel might put it on the caller's processor, behind the program.
  CpuMask Others = CpuMask().without(sched_getcpu());
  auto Own = std::make_unique<std::function<void()>>(std::move(Job));
  if (pid_t None = 0; !Others.count() || areTeamsStopped() ||
                      !Helper.Owner.compare_exchange_strong(None, getpid()))
    return false;
  Helper.Job = Own.release();
  Helper.Expected = std::max<Nanoseconds>(Expected, 1);
  HelpersGate.open();
  if (startThread(Others))
    return true;
  delete Helper.Job;
  release();
  return false;
}

Nanoseconds spwave::rt::helperTime() {
  return Helper.Expected.load(std::memory_order_relaxed);
}

void spwave::rt::beginLoop() {
  if (helperTime())
    HelpersGate.open();
}

void spwave::rt::endLoop() { HelpersGate.close(); }

void spwave::rt::awaitHelper() {
  // A child that _Fork has made has only a copy of the state.
  pid_t Owner = Helper.Owner;
  if (!Owner || Owner != getpid())
    return;
  int Errno = errno;
  HelpersGate.holdOpen([&] { Helper.Owner.wait(Owner); });
  errno = Errno;
}
