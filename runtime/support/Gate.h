//===- Gate.h - When the helper may allocate --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A program with one thread may unmap a range and count on finding it free, or
/// have a malloc that takes no lock. So the helper, which runs beside the
/// program, takes and frees memory only while the program is inside a
/// transformed loop.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_GATE_H
#define SPWAVE_RUNTIME_SUPPORT_GATE_H

#include <atomic>
#include <cstdint>
#include <utility>

namespace spwave::rt {

/// Lets one thread pass while others allow it. It has no lock that a forked
/// child could inherit.
class Gate {
public:
  void open() {
    State |= Open;
    State.notify_all();
  }
  /// Returns once the thread is not passing, unless others hold it open.
  void close() {
    if (!(State.load(std::memory_order_relaxed) & Open))
      return;
    for (uint32_t Seen = State &= ~Open; Seen == Passing; Seen = State)
      State.wait(Seen);
  }

  /// Keeps it open during \p Wait, whoever closes it.
  void holdOpen(auto Wait) {
    State += Holder;
    State.notify_all();
    Wait();
    State -= Holder;
  }

  void enter() {
    for (uint32_t Seen = State;
         !Seen || !State.compare_exchange_weak(Seen, Seen | Passing);
         Seen = State)
      State.wait(0);
  }
  void leave() {
    State &= ~Passing;
    State.notify_all();
  }

private:
  static constexpr uint32_t Open = 1, Passing = 2, Holder = 4;
  std::atomic<uint32_t> State = 0;
};

inline constinit Gate HelpersGate;
/// Set on the helper, except while it passes.
inline constinit thread_local bool NeedsGate = false;

/// Covers a call of malloc, mmap or their like, on any thread.
class GatePass {
public:
  GatePass() {
    if (Passes)
      HelpersGate.enter();
  }
  GatePass(const GatePass &) = delete;
  GatePass &operator=(const GatePass &) = delete;
  ~GatePass() {
    if (Passes)
      HelpersGate.leave();
    NeedsGate = Passes;
  }

private:
  const bool Passes = std::exchange(NeedsGate, false);
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_GATE_H
