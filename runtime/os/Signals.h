//===- Signals.h - Holds signals back -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_SIGNALS_H
#define SPWAVE_RUNTIME_OS_SIGNALS_H

#include "runtime/Clock.h"
#include <csignal>

namespace spwave::rt {

/// Blocks all signals on the calling thread but those of its own faults, and
/// returns the mask that it had.
sigset_t blockSignals();

void setSignalMask(const sigset_t &Mask);

/// Whether any of \p Signals has a handler.
bool hasAnyHandler(const sigset_t &Signals);

/// Blocks them for the length of a scope, at whose end they are delivered.
class HeldSignals {
public:
  HeldSignals() = default;
  HeldSignals(const HeldSignals &) = delete;
  HeldSignals &operator=(const HeldSignals &) = delete;
  ~HeldSignals() { setSignalMask(Before); }

  const sigset_t &before() const { return Before; }

  /// Lets \p Signal have its effect, unless that is to run a handler. Returns
  /// whether it is still being kept from one.
  bool releaseIfUnhandled(int Signal) const;

  /// Does that for each signal that is pending.
  bool isHandlerWaiting() const;

private:
  sigset_t Before = blockSignals();
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_SIGNALS_H
