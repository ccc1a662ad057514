//===- Callback.h - Errors in calls from generated code -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_CALLBACK_H
#define SPWAVE_RUNTIME_INSPECTOR_CALLBACK_H

#include <exception>

namespace spwave::rt {

/// Generated code cannot unwind, so an object that it calls back holds on to an
/// exception until control has returned to the runtime.
class CallbackTarget {
public:
  /// Runs \p Action unless an earlier one failed. Returns whether all is well.
  template <typename Callable> bool attempt(Callable Action) noexcept {
    try {
      if (!Failure)
        Action();
    } catch (...) {
      Failure = std::current_exception();
    }
    return !Failure;
  }

  void rethrowFailure() const {
    if (Failure)
      std::rethrow_exception(Failure);
  }

private:
  std::exception_ptr Failure;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_CALLBACK_H
