//===- DeviceMemory.h - Buffers on a device, and transfers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OFFLOAD_DEVICEMEMORY_H
#define SPWAVE_RUNTIME_OFFLOAD_DEVICEMEMORY_H

#include "runtime/device/Device.h"
#include "runtime/support/Traffic.h"
#include <vector>

namespace spwave::rt {

struct OutOfDeviceMemory : DeviceError {
  OutOfDeviceMemory()
      : DeviceError(ThisCall, "the loop's arrays do not fit in the device's "
                              "memory, or in SPWAVE_DEVICE_MEMORY") {}
};

/// Keeps a device's buffers within a capacity, and counts what is moved.
class DeviceMemory {
public:
  struct Release {
    void operator()(char *Address) const {
      Owner->Target.release(Address);
      Owner->Used -= Bytes;
    }

    DeviceMemory *Owner;
    size_t Bytes;
  };
  using Buffer = std::unique_ptr<char[], Release>;

  DeviceMemory(Device &Target, size_t Capacity)
      : Target(Target), Capacity(Capacity) {}

  /// Throws OutOfDeviceMemory.
  Buffer allocate(size_t Bytes) {
    Bytes = std::max<size_t>(Bytes, 1);
    char *Address = Bytes <= Capacity - Used ? Target.allocate(Bytes) : nullptr;
    if (!Address)
      throw OutOfDeviceMemory();
    Used += Bytes;
    return Buffer(Address, {this, Bytes});
  }
  /// The same, with a copy of \p Contents. Null if that is empty.
  template <typename T> Buffer copyOf(const std::vector<T> &Contents) {
    if (Contents.empty())
      return nullptr;
    Buffer New = allocate(Contents.size() * sizeof(T));
    upload(New.get(), Contents.data(), Contents.size() * sizeof(T));
    return New;
  }
  size_t capacity() const { return Capacity; }
  bool isEmpty() const { return !Used; }

  void upload(char *To, const void *From, size_t Bytes) {
    Target.upload(To, From, Bytes);
    Moved->BytesIn += Bytes;
  }
  void download(void *To, const char *From, size_t Bytes) {
    Target.download(To, From, Bytes);
    Moved->BytesOut += Bytes;
  }

  Device &Target;
  Traffic *Moved = nullptr; ///< That of the call under way.

private:
  size_t Capacity, Used = 0;
};

using DeviceBuffer = DeviceMemory::Buffer;

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OFFLOAD_DEVICEMEMORY_H
