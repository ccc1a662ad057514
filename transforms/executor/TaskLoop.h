//===- TaskLoop.h - What all executors start with ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EXECUTOR_TASKLOOP_H
#define SPWAVE_TRANSFORMS_EXECUTOR_TASKLOOP_H

#include "transforms/lowering/Frame.h"

namespace spwave {

/// An executor in the making, with what every one starts by loading.
struct ExecutorStart {
  /// Adds a function of the type of spwave_executor::run, and points \p B into
  /// it. \p Location is that of the loop.
  ExecutorStart(llvm::IRBuilderBase &B, llvm::Function &Parent, const Plan &P,
                llvm::StringRef Role, const llvm::DebugLoc &Location);

  llvm::Function &F;
  llvm::Value *Call, *Worker;
  Frame Inputs;
  llvm::Value *Records;
  llvm::Value *Errno; ///< See emitErrnoAddress.
};

/// Runs what \p Body inserts for each spwave_task of \p Worker, and then
/// returns. Nothing can follow it.
void emitTaskLoop(llvm::IRBuilderBase &B, llvm::Value *Worker,
                  llvm::function_ref<void(llvm::Value *)> Body);

/// Runs what \p Body inserts for each number in \p Task.
void emitTask(llvm::IRBuilderBase &B, llvm::Value *Task,
              const llvm::Twine &Name,
              llvm::function_ref<void(llvm::Value *)> Body);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EXECUTOR_TASKLOOP_H
