//===- Signals.cpp - Holds signals back -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Signals.h"
#include <initializer_list>

using namespace spwave::rt;

sigset_t spwave::rt::blockSignals() {
  sigset_t Signals;
  sigfillset(&Signals);
  for (int Fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS})
    sigdelset(&Signals, Fault);
  sigset_t Before = {};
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

bool spwave::rt::hasAnyHandler(const sigset_t &Signals) {
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (sigismember(&Signals, Signal) == 1 && hasHandler(Signal))
      return true;
  return false;
}

bool HeldSignals::releaseIfUnhandled(int Signal) const {
  if (sigismember(&Before, Signal))
    return false;
  if (hasHandler(Signal))
    return true;
  sigset_t One;
  sigemptyset(&One);
  sigaddset(&One, Signal);
  pthread_sigmask(SIG_UNBLOCK, &One, nullptr);
  return false;
}

bool HeldSignals::isHandlerWaiting() const {
  sigset_t Pending = {};
  sigpending(&Pending);
  bool Waits = false;
  for (int Signal = 1; Signal < NSIG; ++Signal)
    Waits |= sigismember(&Pending, Signal) == 1 && releaseIfUnhandled(Signal);
  return Waits;
}
