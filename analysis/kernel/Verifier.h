//===- Verifier.h - Invariants of the compiler ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_VERIFIER_H
#define SPWAVE_ANALYSIS_KERNEL_VERIFIER_H

#include "analysis/kernel/Kernel.h"

/// On in the test build. `assert` would need NDEBUG undefined, and LLVM's
/// headers then disagree with libraries that were built without assertions.
#define SPWAVE_ASSERT(Condition, Message)                                      \
  (SPWAVE_ASSERTIONS && !(Condition)                                           \
       ? llvm::report_fatal_error("spwave: " __FILE__ ": " Message)            \
       : void())

namespace spwave {

/// Asserts that \p K is valid IR, and has the form that Kernel.h describes.
void verifyKernel(const Kernel &K);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_VERIFIER_H
