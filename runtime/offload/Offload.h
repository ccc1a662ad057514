//===- Offload.h - The process's one device -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The device serves one call at a time, and only in the process that opened
/// it. No thread waits for it: a call that finds it busy runs on the CPU.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OFFLOAD_OFFLOAD_H
#define SPWAVE_RUNTIME_OFFLOAD_OFFLOAD_H

#include "runtime/offload/DeviceLoop.h"
#include "runtime/settings/Settings.h"

namespace spwave::rt {

/// Runs \p C on the device, which it opens if need be. \p Loop is any address
/// that stands for its loop alone. Otherwise like DeviceLoop::run.
void offload(const Call &C, const void *Loop, const Settings &Options,
             const std::optional<Rival> &Other, Caller &From,
             DeviceStats &Stats);

/// Whether there has been an attempt to open it.
bool hasTriedDevice();

/// Frees all memory on the device, and the schedules for it, unless it is busy.
void releaseDevice();

/// Frees the schedules and tapes of \p Loop. Returns false if the
/// device is busy.
bool forgetOnDevice(const void *Loop);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OFFLOAD_OFFLOAD_H
