//===- DeviceCall.h - Runs one call on a device ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OFFLOAD_DEVICECALL_H
#define SPWAVE_RUNTIME_OFFLOAD_DEVICECALL_H

#include "runtime/offload/DeviceArrays.h"
#include "runtime/offload/Levels.h"
#include "runtime/os/Host.h"
#include "runtime/packing/PackedData.h"
#include "runtime/privatization/Workspace.h"

namespace spwave::rt {

/// What a device keeps of a schedule. It starts empty.
struct ResidentSchedule {
  DeviceBuffer Levels, Order, Recurrences, Starts, Tape;
  std::unique_ptr<TapeSource> Source; ///< Null unless the tape is complete.
};

/// What the calls of all loops share.
struct DeviceState {
  DeviceMemory Memory;
  MirrorSet Mirrors = {};
  DeviceBuffer Scratch = nullptr; ///< The arguments, records and rows of one.
  Workspace Stage = {};
  bool TrackPages = false; ///< See Settings.
};

/// A schedule that is known to be valid for a call.
struct DeviceJob {
  Device::Program Code;
  const Footprint &Ranges;
  const DeviceSchedule &Plan;
  const Pattern *Key; ///< Null for a tiled loop.
  ResidentSchedule &Resident;
};

/// Leaves memory and \p From as the serial loop would have them at its last
/// iteration, but for the floating-point flags. Throws DeviceError or GiveUp,
/// and has then changed neither.
void runOnDevice(const Call &C, const DeviceJob &Job, DeviceState &State,
                 Caller &From);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OFFLOAD_DEVICECALL_H
