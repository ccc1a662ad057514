//===- Operations.h - What a device computes exactly ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// IEEE 754 fixes the results of sums, products, quotients, roots, fused
/// multiply-adds and conversions of float and double. No other floating-point
/// operation is offloaded, and no other type.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_OFFLOAD_OPERATIONS_H
#define SPWAVE_ANALYSIS_OFFLOAD_OPERATIONS_H

#include "analysis/fp/FloatTarget.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/Error.h"

namespace spwave {

/// Refuses \p I unless a device gives the result that \p Host does, but for the
/// cases that transforms/offload/Exactness.h tests for.
llvm::Error checkOperation(const llvm::Instruction &I, const FloatTarget &Host);

/// Whether \p I calls the C library's sqrt or sqrtf.
bool isLibraryRoot(const llvm::Instruction &I);

/// Whether some code of \p M asks for the floating-point exception flags.
bool readsFloatFlags(const llvm::Module &M);

/// The operands of \p I, apart from the function that it calls.
inline auto operandsOf(const llvm::Instruction &I) {
  return llvm::drop_end(I.operands(), llvm::isa<llvm::CallInst>(I));
}

} // namespace spwave

#endif // SPWAVE_ANALYSIS_OFFLOAD_OPERATIONS_H
