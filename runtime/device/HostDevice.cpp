//===- HostDevice.cpp - libomptarget's host device ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This device has memory of its own, and runs a kernel by calling it. The
/// kernel is already part of the program, so it is called here. libomptarget
/// would want it in a linked library, which it writes to /tmp and leaves there.
///
//===----------------------------------------------------------------------===//

#include "runtime/device/Library.h"
#include "runtime/os/Host.h"
#include <sys/utsname.h>

using namespace spwave::rt;

namespace {
class HostDevice final : public Device {
public:
  HostDevice();

  char *allocate(size_t Bytes) override {
    return canAllocate(Bytes) ? Allocate(Bytes, Own) : nullptr;
  }
  void release(char *Address) noexcept override { Free(Address, Own); }
  void upload(char *To, const void *From, size_t Bytes) override {
    copy(To, Own, From, Host, Bytes);
  }
  void download(void *To, const char *From, size_t Bytes) override {
    copy(To, Host, From, Own, Bytes);
  }
  Program load(const spwave_kernels &Kernels) override {
    return {reinterpret_cast<void *>(Kernels.run),
            reinterpret_cast<void *>(Kernels.pack)};
  }
  void launch(void *Kernel, uint32_t, char *Arguments, uint64_t First,
              uint64_t End) override {
    reinterpret_cast<spwave_kernel *>(Kernel)(
        reinterpret_cast<spwave_launch *>(Arguments), First, End);
  }
  void wait() override {}

private:
  void copy(void *To, int ToDevice, const void *From, int FromDevice,
            size_t Bytes) const {
    if (Copy(To, From, Bytes, 0, 0, ToDevice, FromDevice) != 0)
      throw DeviceError(DeviceError::AllLoops, "a copy on the host failed");
  }

  using Copier = int(void *, const void *, size_t, size_t, size_t, int, int);

  const Library File{"libomptarget.so.22.1"};
  char *(*Allocate)(size_t,
                    int) = File.find<char *(size_t, int)>("omp_target_alloc");
  void (*Free)(void *, int) = File.find<void(void *, int)>("omp_target_free");
  Copier *Copy = File.find<Copier>("omp_target_memcpy");
  int Own = 0, Host = 0;
};
} // namespace

HostDevice::HostDevice() {
  File.find<void()>("__tgt_rtl_init")();
  File.find<void()>("__tgt_init_all_rtls")();
  Host = File.find<int()>("omp_get_num_devices")();
  // Its devices are named after the architecture.
  utsname System = {};
  uname(&System);
  auto *NameOf = File.find<const char *(int)>("omp_get_uid_from_device");
  while (Own < Host &&
         !std::string_view(NameOf(Own)).starts_with(System.machine))
    ++Own;
  if (Own == Host)
    throw DeviceError(DeviceError::AllLoops,
                      "there is no GPU, and libomptarget has no host device");
  Name = "host";
  MemoryBytes = availableMemory() / 2;
}

Device &spwave::rt::openHostDevice() {
  // libomptarget would otherwise start libomp, with no care for the process.
  requireTeam();
  return *new HostDevice;
}
