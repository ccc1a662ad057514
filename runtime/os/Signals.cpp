//===- Signals.cpp - Holds signals back -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Signals.h"
#include "runtime/os/Host.h"
#include <bit>
#include <initializer_list>

using namespace spwave::rt;

sigset_t spwave::rt::asynchronousSignals() {
  sigset_t Signals = {};
  sigfillset(&Signals);
  for (int Fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS})
    sigdelset(&Signals, Fault);
  return Signals;
}

sigset_t spwave::rt::blockSignals() {
  sigset_t Signals = asynchronousSignals(), Before = {};
  pthread_sigmask(SIG_BLOCK, &Signals, &Before);
  return Before;
}

void spwave::rt::setSignalMask(const sigset_t &Mask) {
  pthread_sigmask(SIG_SETMASK, &Mask, nullptr);
}

static bool hasHandler(int Signal) {
  struct sigaction Action = {};
  return sigaction(Signal, nullptr, &Action) == 0 &&
         Action.sa_handler != SIG_DFL && Action.sa_handler != SIG_IGN;
}

bool spwave::rt::hasTimerHandler() { return hasHandler(SIGALRM); }

bool spwave::rt::hasFaultHandler() {
  return hasHandler(SIGSEGV) || hasHandler(SIGBUS);
}

template <typename Callable>
static void forEachSignal(const sigset_t &Signals, Callable Visit) {
  for (uint64_t Bits = toWord(Signals); Bits; Bits &= Bits - 1)
    Visit(std::countr_zero(Bits) + 1);
}

bool spwave::rt::hasAnyHandler(const sigset_t &Signals) {
  bool Any = false;
  forEachSignal(Signals, [&](int Signal) { Any = Any || hasHandler(Signal); });
  return Any;
}

bool HeldSignals::releaseUnhandled(const sigset_t &Signals) const {
  sigset_t Unhandled = {};
  bool AnyHandled = false;
  forEachSignal(Signals, [&](int Signal) {
    if (sigismember(&Before, Signal))
      return;
    if (hasHandler(Signal))
      AnyHandled = true;
    else
      sigaddset(&Unhandled, Signal);
  });
  if (toWord(Unhandled))
    pthread_sigmask(SIG_UNBLOCK, &Unhandled, nullptr);
  return AnyHandled;
}

bool HeldSignals::isHandlerWaiting() const {
  sigset_t Pending = {};
  sigpending(&Pending);
  return releaseUnhandled(Pending);
}
