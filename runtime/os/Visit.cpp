//===- Visit.cpp - Entering and leaving the runtime -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Visit.h"
#include "runtime/os/Diversion.h"
#include "runtime/os/Host.h"
#include "runtime/os/LibompUse.h"
#include "runtime/os/Sandbox.h"
#include "runtime/os/Stack.h"
#include "runtime/support/SerialReason.h"
#include <pthread.h>
#include <utility>

using namespace spwave::rt;

/// How often a visit asks the kernel whether a signal is waiting.
static constexpr Nanoseconds LookInterval = Millisecond;

/// How long work that cannot be resumed may keep a handler waiting.
static constinit std::atomic<Nanoseconds> HoldLimit = 2 * LookInterval;

// MemorySanitizer does not see the runtime's stores, and would report its calls
// of the C library.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void
__msan_scoped_disable_interceptor_checks();
[[gnu::weak, gnu::visibility("default")]] void
__msan_scoped_enable_interceptor_checks();
}
// NOLINTEND(readability-identifier-naming)

static constinit std::atomic<const char *> LatestRefusal = nullptr;

static Admission refuse(Admission Verdict, const char *Cause) {
  LatestRefusal.store(Cause, std::memory_order_relaxed);
  return Verdict;
}

static constinit thread_local unsigned ForksUnderWay = 0;

void spwave::rt::beginFork() { ++ForksUnderWay; }
void spwave::rt::endFork() { --ForksUnderWay; }

bool spwave::rt::isVisiting() { return CurrentVisit.Shared; }

bool spwave::rt::isWorking() { return isVisiting() && !CurrentVisit.IsCaller; }

const char *spwave::rt::describeRefusal() { return LatestRefusal; }

/// Such a thread expects to be stopped in the middle of a loop.
static bool cancelsAsynchronously() {
  int Type = PTHREAD_CANCEL_DEFERRED;
  pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &Type);
  if (Type == PTHREAD_CANCEL_DEFERRED)
    return false;
  pthread_setcanceltype(Type, nullptr);
  return true;
}

/// A handler may never return, so nothing is changed before the signals are
/// held, and all is as it was before they are released.
[[gnu::noinline]] static Admission enter(VisitBody Body, bool MayRefuse) {
  if (__msan_scoped_disable_interceptor_checks)
    __msan_scoped_disable_interceptor_checks();
  Caller From;
  Visit Own;
  int Cancellation = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &Cancellation);
  VisitOfThread Outer = std::exchange(CurrentVisit, {&Own, true});
  if (From.Environment.traps())
    From.Environment.withoutTraps().install();

  Admission Verdict = Admission::Admitted;
  const void *Frame = __builtin_frame_address(0);
  if (BorrowedStack Spare; Spare)
    Spare.run([&] {
      if (MayRefuse &&
          Spare.chains().forbidAllocation(Frame, Own.Signals.before()))
        Verdict =
            refuse(Admission::NotNow, "a signal handler or malloc has loops");
      else
        Body(From);
    });
  else if (MayRefuse)
    Verdict = refuse(Admission::NotNow, "no memory was left for a stack");
  else
    Body(From);

  CurrentVisit = Outer;
  From.Environment.install();
  errno = From.Errno;
  pthread_setcancelstate(Cancellation, nullptr);
  if (__msan_scoped_enable_interceptor_checks)
    __msan_scoped_enable_interceptor_checks();
  return Verdict;
}

Admission spwave::rt::visit(VisitBody Body) {
  // A hook in malloc, or the handler of a fault, has a loop of its own.
  if (isVisiting() || ForksUnderWay)
    return Admission::NotNow;
  if (isSandboxed())
    return refuse(Admission::Never, "the program has sandboxed itself");
  if (isUnannouncedChild())
    return Admission::NotNow;
  if (cancelsAsynchronously())
    return refuse(Admission::NotNow,
                  "a thread allows asynchronous cancellation");
  if (wouldDivert())
    return refuse(Admission::NotNow,
                  "a signal handler may jump, and another thread could run it");
  return enter(Body, /*MayRefuse=*/true);
}

void spwave::rt::revisit(VisitBody Body) { enter(Body, /*MayRefuse=*/false); }

bool Visit::isTimeToLook() {
  Nanoseconds Time = now();
  // The first question only starts the clock, so that every visit gets on.
  return Time >= NextLook && std::exchange(NextLook, Time + LookInterval) != 0;
}

bool spwave::rt::isInterrupted() {
  auto [Shared, IsCaller] = CurrentVisit;
  if (!Shared)
    return false;
  if (!IsCaller)
    Region::returnLentCore();
  if (!IsCaller || Shared->Interrupted)
    return Shared->Interrupted.load(std::memory_order_relaxed);
  if (!Shared->isTimeToLook() ||
      !(areTeamsStopped() || Shared->Signals.isHandlerWaiting()))
    return false;
  Shared->FirstSeen = now();
  return Shared->Interrupted = true;
}

void spwave::rt::checkInterrupt() {
  if (!isInterrupted())
    return;
  auto [Shared, IsCaller] = CurrentVisit;
  if (IsCaller && !Shared->GivenUp) {
    Nanoseconds Limit = HoldLimit;
    // Signals that have no handler must still get through.
    if (Shared->isTimeToLook())
      Shared->Signals.isHandlerWaiting();
    if (areTeamsStopped() || now() - Shared->FirstSeen >= Limit) {
      HoldLimit = 4 * std::min(Limit, INT64_MAX / 4);
      Shared->GivenUp = true;
    }
  }
  if (Shared->GivenUp)
    throw GiveUp(SerialReason::Interrupted);
}

bool spwave::rt::hasHandlers() {
  return CurrentVisit.Shared &&
         handledAmong(CurrentVisit.Shared->Signals.held());
}

void spwave::rt::releaseSignals(bool All) {
  auto [Shared, IsCaller] = CurrentVisit;
  if (!IsCaller)
    return;
  constexpr SignalSet Ending = (1 << SIGINT | 1 << SIGTERM | 1 << SIGALRM) >> 1;
  if (All)
    setSignalMask(Shared->Signals.before());
  else
    Shared->Signals.releaseUnhandled(Ending);
}
