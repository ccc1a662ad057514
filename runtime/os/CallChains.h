//===- CallChains.h - Whether a signal handler is running -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A handler may have interrupted malloc or libomp, so its loops must run
/// serially. Only the kernel's frame on the stack shows that one is running:
/// the signal need not be blocked, and the handler need not be installed any
/// longer. The loops of the program's own malloc must run serially too.
///
/// Unwinding takes microseconds, so the return addresses that it finds are
/// remembered with their places. If all are still there, the callers are the
/// same.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_CALLCHAINS_H
#define SPWAVE_RUNTIME_OS_CALLCHAINS_H

#include <array>
#include <csignal>
#include <cstdint>

namespace spwave::rt {

/// Not thread-safe. It allocates nothing, and starts as zeros.
class CallChains {
public:
  /// \p Frame is that of a caller on the program's stack, whose own callers are
  /// examined. \p Blocked is the mask that the program has.
  bool forbidAllocation(const void *Frame, const sigset_t &Blocked);

private:
  enum class End : uint8_t { Outermost, Unsafe, Unknown };
  struct ReturnSlot {
    const uintptr_t *Address;
    uintptr_t Value;
  };
  struct Chain {
    bool isCurrent(const void *From) const;

    const void *Frame; ///< Null if the chain cannot be recognized again.
    End Last;
    unsigned Length;
    std::array<ReturnSlot, 128> Slots;
  };
  struct Walk;

  std::array<Chain, 24> Known;
  unsigned Oldest;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_CALLCHAINS_H
