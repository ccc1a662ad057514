//===- DeviceIteration.h - An iteration in device memory ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_OFFLOAD_DEVICEITERATION_H
#define SPWAVE_TRANSFORMS_OFFLOAD_DEVICEITERATION_H

#include "analysis/offload/OffloadPlan.h"
#include "transforms/executor/RowCoroutine.h"
#include "transforms/inspector/InspectorSlice.h"

namespace spwave {

// These copy the kernel. After its own arguments, a copy takes its record, the
// spwave_launch, and the address of an i64 that is its position on the tape.
// ExitIf markers say where the device has to give up.

Kernel makeDeviceRow(const OffloadPlan &Device, const InspectorSlice &S);

/// Runs only the step that one more argument names, if the row has it.
Kernel makeDeviceStep(const OffloadPlan &Device, const InspectorSlice &S);

RowCoroutine makeDeviceCoroutine(const OffloadPlan &Device,
                                 const InspectorSlice &S);

/// Moves over the tape as the row does, and fills it in if there is one.
Kernel makeDevicePacker(const OffloadPlan &Device, const InspectorSlice &S);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_OFFLOAD_DEVICEITERATION_H
