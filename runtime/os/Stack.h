//===- Stack.h - The runtime's own stacks ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The program may call a loop with little stack left, as on a coroutine.
/// libomp, the C library and an unrolled executor all need more than the loop
/// did.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_STACK_H
#define SPWAVE_RUNTIME_OS_STACK_H

#include "runtime/os/CallChains.h"
#include "runtime/support/FunctionRef.h"
#include <cstddef>

namespace spwave::rt {

/// What the runtime and an executor may use, on any thread.
constexpr size_t StackBytes = size_t{512} << 10;

/// Calls \p Body, which must throw nothing, on the stack that grows down from
/// \p Top. Unwinders and debuggers can follow the call.
void callOnStack(void *Top, FunctionRef<void()> Body);

/// A stack from the process's pool. It is safe to take one in a signal handler.
class BorrowedStack {
public:
  BorrowedStack();
  BorrowedStack(const BorrowedStack &) = delete;
  BorrowedStack &operator=(const BorrowedStack &) = delete;
  ~BorrowedStack();

  /// False if there is no memory for one.
  explicit operator bool() const { return Header; }

  /// These go with the stack, since a thread usually gets the same one again.
  CallChains &chains() const { return *Header; }

  void run(FunctionRef<void()> Body) const { callOnStack(Header, Body); }

private:
  CallChains *Header; ///< The stack grows down from here.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_STACK_H
