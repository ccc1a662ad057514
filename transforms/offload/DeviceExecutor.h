//===- DeviceExecutor.h - The kernels of a loop ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each kernel is made from an *item function*, which knows nothing of the
/// device that will run it. A target wraps that in the loops of LevelLoop.h:
/// NVPTX in a module of its own, and the host device in the user's.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_OFFLOAD_DEVICEEXECUTOR_H
#define SPWAVE_TRANSFORMS_OFFLOAD_DEVICEEXECUTOR_H

#include "analysis/offload/OffloadPlan.h"
#include "transforms/inspector/InspectorSlice.h"

namespace spwave {

/// Emits the kernels, and returns their spwave_kernels.
llvm::Constant *emitDeviceExecutor(llvm::Function &Parent,
                                   const OffloadPlan &Device,
                                   const InspectorSlice &S);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_OFFLOAD_DEVICEEXECUTOR_H
