//===- Device.h - A device, through LLVM's offload runtime ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM's offload runtime comes as two libraries, and neither is loaded until a
/// loop wants a device. GPUs are run through liboffload, which takes PTX and
/// returns its errors. libomptarget would end the process over a failed launch,
/// but only it has the *host device*, which stands in for a GPU in tests.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DEVICE_DEVICE_H
#define SPWAVE_RUNTIME_DEVICE_DEVICE_H

#include "runtime/kernels.h"
#include <memory>
#include <stdexcept>
#include <string>

namespace spwave::rt {

/// Its text says, for the run report, why a call stays on the CPU.
struct DeviceError : std::runtime_error {
  /// What can no longer use the device.
  enum Scope : uint8_t { ThisCall, ThisLoop, AllLoops };

  DeviceError(Scope Affects, const std::string &Why)
      : std::runtime_error(Why), Affects(Affects) {}

  Scope Affects;
};

/// Members throw DeviceError. Not thread-safe.
class Device {
public:
  /// Every GPU can run so many, whatever registers they need.
  static constexpr uint32_t BlockThreads = 256;

  /// The handles of a loop's spwave_kernels.
  struct Program {
    void *Run, *Pack;
  };

  virtual ~Device() = default;

  /// Returns null if there is no room.
  virtual char *allocate(size_t Bytes) = 0;
  virtual void release(char *Address) noexcept = 0;
  /// These two return once the copy is complete. No launch may be under way.
  virtual void upload(char *To, const void *From, size_t Bytes) = 0;
  virtual void download(void *To, const char *From, size_t Bytes) = 0;

  virtual Program load(const spwave_kernels &Kernels) = 0;
  /// Starts a spwave_kernel, which runs after those that were started before.
  virtual void launch(void *Kernel, uint32_t Blocks, char *Arguments,
                      uint64_t First, uint64_t End) = 0;
  /// Returns once they have all ended.
  virtual void wait() = 0;

  std::string Name;
  size_t MemoryBytes = 0;
};

/// Whether a GPU's driver is installed. It is far cheaper than openGpu.
bool hasGpuDriver();

/// These throw DeviceError if there is no such device. It is never closed.
Device &openGpu();
Device &openHostDevice();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DEVICE_DEVICE_H
