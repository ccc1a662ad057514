//===- Signals.cpp - Holds signals back -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Signals.h"
#include "runtime/os/Host.h"
#include "runtime/os/Imports.h"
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

/// Null if the signal has none.
static const void *handlerOf(int Signal) {
  struct sigaction Action = {};
  sigaction(Signal, nullptr, &Action);
  return Action.sa_handler == SIG_IGN
             ? nullptr
             : reinterpret_cast<const void *>(Action.sa_handler);
}

bool spwave::rt::hasFaultHandler() {
  return handlerOf(SIGSEGV) || handlerOf(SIGBUS);
}

/// Those of \p Signals that have a handler which satisfies \p Matches.
template <typename Callable>
static SignalSet withHandler(SignalSet Signals, Callable Matches) {
  SignalSet Found = 0;
  for (; Signals; Signals &= Signals - 1)
    if (const void *Handler = handlerOf(std::countr_zero(Signals) + 1);
        Handler && Matches(Handler))
      Found |= Signals & -Signals;
  return Found;
}

SignalSet spwave::rt::handledAmong(SignalSet Signals) {
  return withHandler(Signals, [](const void *) { return true; });
}

SignalSet spwave::rt::jumpingAmong(SignalSet Signals) {
  return withHandler(Signals, [](const void *Handler) {
    return mayCall(Handler, {"longjmp", "_longjmp", "siglongjmp",
                             "__longjmp_chk", "setcontext", "swapcontext"});
  });
}

SignalSet HeldSignals::held() const {
  return toWord(asynchronousSignals()) & ~toWord(Before);
}

bool HeldSignals::releaseUnhandled(SignalSet Signals) const {
  SignalSet Held = Signals & held(), Handled = handledAmong(Held);
  if (sigset_t Others = toSignals(Held & ~Handled); Held != Handled)
    pthread_sigmask(SIG_UNBLOCK, &Others, nullptr);
  return Handled;
}

bool HeldSignals::isHandlerWaiting() const {
  sigset_t Pending = {};
  sigpending(&Pending);
  return releaseUnhandled(toWord(Pending));
}
