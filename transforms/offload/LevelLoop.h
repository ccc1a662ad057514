//===- LevelLoop.h - The loops of a device kernel -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_OFFLOAD_LEVELLOOP_H
#define SPWAVE_TRANSFORMS_OFFLOAD_LEVELLOOP_H

#include "llvm/IR/IRBuilder.h"

namespace spwave {

/// Which of a kernel's threads is running, and how it runs an item.
struct DeviceThread {
  llvm::Value *Number, *Count;
  /// Inserts a wait for the other threads of the block.
  llvm::function_ref<void()> Barrier;
  /// One thread that takes the items backwards shows a missing dependence.
  bool IsReversed = false;
};

/// Fills in the spwave_kernel that \p B is in. \p Item takes the launch, the
/// number of a level and that of an item.
void emitLevelLoop(llvm::IRBuilderBase &B, llvm::Function &Item,
                   const DeviceThread &Thread);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_OFFLOAD_LEVELLOOP_H
