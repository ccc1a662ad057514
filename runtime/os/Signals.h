//===- Signals.h - Holds signals back -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_SIGNALS_H
#define SPWAVE_RUNTIME_OS_SIGNALS_H

#include <csignal>
#include <cstdint>
#include <cstring>

namespace spwave::rt {

/// Linux has 64 signals, and the first is the lowest bit.
using SignalSet = uint64_t;

inline SignalSet toWord(const sigset_t &Signals) {
  SignalSet Word = 0;
  std::memcpy(&Word, &Signals, sizeof Word);
  return Word;
}

inline sigset_t toSignals(SignalSet Word) {
  sigset_t Signals = {};
  std::memcpy(&Signals, &Word, sizeof Word);
  return Signals;
}

/// All but those of a thread's own faults.
sigset_t asynchronousSignals();

/// Blocks those on the calling thread, and returns the mask that it had.
sigset_t blockSignals();

void setSignalMask(const sigset_t &Mask);

/// Those of \p Signals that have a handler.
SignalSet handledAmong(SignalSet Signals);

/// Those whose handler may leave by a jump, and so must run on the right
/// thread.
SignalSet jumpingAmong(SignalSet Signals);

/// Blocks the asynchronous signals for the length of a scope, at whose end they
/// are delivered.
class HeldSignals {
public:
  HeldSignals() = default;
  HeldSignals(const HeldSignals &) = delete;
  HeldSignals &operator=(const HeldSignals &) = delete;
  ~HeldSignals() { setSignalMask(Before); }

  const sigset_t &before() const { return Before; }

  /// Those that the program itself does not block.
  SignalSet held() const;

  /// Lets each of \p Signals have its effect, unless that is to run a handler.
  /// Returns whether any is being kept from one.
  bool releaseUnhandled(SignalSet Signals) const;
  /// Does that for the signals that are pending.
  bool isHandlerWaiting() const;

private:
  sigset_t Before = blockSignals();
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_SIGNALS_H
