//===- Iteration.h - The kernel as an executor runs it --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EXECUTOR_ITERATION_H
#define SPWAVE_TRANSFORMS_EXECUTOR_ITERATION_H

#include "analysis/plan/Plan.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace spwave {

/// The members of a spwave_scratch for each array that is copied, and then for
/// each temporary.
llvm::SmallVector<llvm::Value *>
loadScratch(llvm::IRBuilderBase &B, const Plan &P, llvm::Value *Worker);

/// Copies the kernel. After its own arguments, the copy takes what
/// loadScratch gives, the Shared and Local of a
/// HistogramWindow for each histogram, its record, and then \p More. Its
/// markers are ExitIf, where the run must be rolled back, Next if any scalar
/// is reduced, and Touch(low, bytes) for each access to a tally.
Kernel makeIteration(const Plan &P, llvm::ValueToValueMapTy &Map,
                     llvm::ArrayRef<llvm::Type *> More = {});

/// Makes that copy fetch what a row of about 32 elements will need a few rows
/// from now.
void prefetch(const Stream &S, llvm::ValueToValueMapTy &Map);

/// The address of errno, or null if the loop sets none.
llvm::Value *emitErrnoAddress(llvm::IRBuilderBase &B, const Plan &P);

/// Hands the runtime any errno that has been set at \p Position in serial
/// order.
void emitErrnoCheck(llvm::IRBuilderBase &B, llvm::Value *Errno,
                    llvm::Value *Worker, llvm::Value *Position);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EXECUTOR_ITERATION_H
