//===- FunctionRef.h - A callable that is not copied ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_FUNCTIONREF_H
#define SPWAVE_RUNTIME_SUPPORT_FUNCTIONREF_H

#include <utility>

namespace spwave::rt {

/// As llvm::function_ref, which the runtime does not link to. Unlike
/// std::function it never allocates.
template <typename Signature> class FunctionRef;
template <typename Result, typename... Parameters>
class FunctionRef<Result(Parameters...)> {
public:
  template <typename Callable>
  FunctionRef(const Callable &Body)
      : Object(&Body), Invoke([](const void *Erased, Parameters... Arguments) {
          return (*static_cast<const Callable *>(Erased))(
              std::forward<Parameters>(Arguments)...);
        }) {}

  Result operator()(Parameters... Arguments) const {
    return Invoke(Object, std::forward<Parameters>(Arguments)...);
  }

private:
  const void *Object;
  Result (*Invoke)(const void *, Parameters...);
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_FUNCTIONREF_H
