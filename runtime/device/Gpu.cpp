//===- Gpu.cpp - A GPU, through LLVM's liboffload -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/device/Library.h"
#include "runtime/memory/PageTracker.h"
#include "runtime/os/Host.h"
#include <array>
#include <map>
#include <span>

using namespace spwave::rt;

/// The name that liboffload knows it by.
static constexpr const char *CudaDriver = "libcuda.so";

namespace {
/// What is used of OffloadAPI.h. The interface still changes with each release,
/// so the library is named with its version.
struct Offload {
  using Handle = void *;
  struct Failure {
    int Code;
    const char *Details;
  };
  /// Each function returns null for success.
  template <typename... Parameters>
  using Function = const Failure *(Parameters...);
  struct LaunchSize {
    size_t Dimensions;
    std::array<uint32_t, 3> Blocks, Threads;
    size_t SharedBytes;
  };
  static constexpr int DevicePlatform = 1, DeviceName = 2, DeviceMemory = 17,
                       PlatformBackend = 3, CudaBackend = 1, HostBackend = 4,
                       OnDevice = 1, KernelSymbol = 0;

  template <typename... Parameters>
  const Failure *call(const char *Name, Parameters... Arguments) const {
    return File.find<Function<Parameters...>>(Name)(Arguments...);
  }

  Library File{"libLLVMOffload.so.22.1"};
  Function<Handle, void *, Handle, const void *, Handle, size_t> *Copy =
      File.find<std::remove_pointer_t<decltype(Copy)>>("olMemcpy");
  Function<Handle, Handle, Handle, const void *, size_t, const LaunchSize *>
      *Launch =
          File.find<std::remove_pointer_t<decltype(Launch)>>("olLaunchKernel");
  Function<Handle> *Free = File.find<Function<Handle>>("olMemFree"),
                   *Wait = File.find<Function<Handle>>("olSyncQueue");
};

class Gpu final : public Device {
public:
  Gpu();

  char *allocate(size_t Bytes) override;
  void release(char *Address) noexcept override { Api.Free(Address); }
  void upload(char *To, const void *From, size_t Bytes) override;
  void download(void *To, const char *From, size_t Bytes) override;
  Program load(const spwave_kernels &Kernels) override;
  void launch(void *Kernel, uint32_t Blocks, char *Arguments, uint64_t First,
              uint64_t End) override;
  void wait() override;

private:
  Offload::Handle findDevice(int Backend) const;

  const Offload Api;
  Offload::Handle Own = nullptr, Host = nullptr, Queue = nullptr;
  /// By their PTX, so that a module that is loaded again adds none. liboffload
  /// can unload only ELF images.
  std::map<std::string, Program> Programs;
};
} // namespace

/// After most errors, a GPU refuses all further work.
static void check(const Offload::Failure *Result, const char *What,
                  DeviceError::Scope Affects = DeviceError::AllLoops) {
  if (Result)
    throw DeviceError(Affects, std::string(What) + ": " +
                                   (Result->Details ? Result->Details : ""));
}

/// Whether the program has had the driver pin the page at \p Address.
static bool isPinnedByCuda(uintptr_t Address) {
  constexpr int MemoryType = 2, UnknownAddress = 1;
  static auto *const Ask =
      Library(CudaDriver)
          .find<int(unsigned *, int, uintptr_t)>("cuPointerGetAttribute");
  unsigned Type = 0;
  return Ask(&Type, MemoryType, Address) != UnknownAddress;
}

/// The first of that kind, or null.
Offload::Handle Gpu::findDevice(int Backend) const {
  struct Search {
    std::array<Offload::Handle, 64> Devices;
    size_t Count;
  } Found = {};
  auto *Visit = +[](Offload::Handle Next, Search *Into) {
    if (Into->Count < Into->Devices.size())
      Into->Devices[Into->Count++] = Next;
    return true;
  };
  constexpr const char *What = "the GPUs cannot be listed";
  check(Api.call("olIterateDevices", Visit, &Found), What);
  for (Offload::Handle Next : std::span(Found.Devices).first(Found.Count)) {
    Offload::Handle Platform = nullptr;
    int Kind = 0;
    check(Api.call("olGetDeviceInfo", Next, Offload::DevicePlatform,
                   sizeof Platform, &Platform),
          What);
    check(Api.call("olGetPlatformInfo", Platform, Offload::PlatformBackend,
                   sizeof Kind, &Kind),
          What);
    if (Kind == Backend)
      return Next;
  }
  return nullptr;
}

Gpu::Gpu() {
  constexpr const char *What = "the GPU cannot be opened";
  check(Api.call("olInit"), What);
  Own = findDevice(Offload::CudaBackend);
  Host = findDevice(Offload::HostBackend);
  if (!Own || !Host)
    throw DeviceError(DeviceError::AllLoops, "liboffload finds no GPU");
  std::array<char, 512> Text = {};
  check(Api.call("olGetDeviceInfo", Own, Offload::DeviceName, Text.size() - 1,
                 Text.data()),
        What);
  Name = Text.data();
  check(Api.call("olGetDeviceInfo", Own, Offload::DeviceMemory,
                 sizeof MemoryBytes, &MemoryBytes),
        What);
  check(Api.call("olCreateQueue", Own, &Queue), What);

  // The first question finds the function, so no later one can throw.
  isPinnedByCuda(0);
  static constexpr KnownDriver Cuda = {"/dev/nvidia", isPinnedByCuda};
  trustDriver(Cuda);
}

char *Gpu::allocate(size_t Bytes) {
  char *Address = nullptr;
  return Api.call("olMemAlloc", Own, Offload::OnDevice, Bytes, &Address)
             ? nullptr
             : Address;
}

void Gpu::upload(char *To, const void *From, size_t Bytes) {
  check(Api.Copy(nullptr, To, Own, From, Host, Bytes),
        "a copy to the GPU failed");
}

void Gpu::download(void *To, const char *From, size_t Bytes) {
  check(Api.Copy(nullptr, To, Host, From, Own, Bytes),
        "a copy from the GPU failed");
}

Device::Program Gpu::load(const spwave_kernels &Kernels) {
  std::string Ptx = Kernels.ptx;
  if (auto Known = Programs.find(Ptx); Known != Programs.end())
    return Known->second;
  Program Loaded = {};
  // The driver has a whole compiler in it.
  onLargeStack([&] {
    constexpr const char *What = "the GPU cannot load the loop's kernel";
    Offload::Handle Image = nullptr;
    check(Api.call("olCreateProgram", Own, Kernels.ptx, Ptx.size() + 1, &Image),
          What, DeviceError::ThisLoop);
    auto Find = [&](const char *Name) {
      Offload::Handle Kernel = nullptr;
      check(
          Api.call("olGetSymbol", Image, Name, Offload::KernelSymbol, &Kernel),
          What, DeviceError::ThisLoop);
      return Kernel;
    };
    Loaded = {Find(SPWAVE_RUN_KERNEL),
              Kernels.pack ? Find(SPWAVE_PACK_KERNEL) : nullptr};
  });
  return Programs[std::move(Ptx)] = Loaded;
}

void Gpu::launch(void *Kernel, uint32_t Blocks, char *Arguments, uint64_t First,
                 uint64_t End) {
  std::array Words = {reinterpret_cast<uintptr_t>(Arguments), First, End};
  Offload::LaunchSize Size = {1, {Blocks, 1, 1}, {BlockThreads, 1, 1}, 0};
  check(Api.Launch(Queue, Own, Kernel, Words.data(), sizeof Words, &Size),
        "a launch failed");
}

void Gpu::wait() { check(Api.Wait(Queue), "a kernel failed"); }

bool spwave::rt::hasGpuDriver() {
  bool Found = dlopen(CudaDriver, RTLD_LAZY);
  // The program must not find this error.
  dlerror();
  return Found;
}

Device &spwave::rt::openGpu() {
  if (!hasGpuDriver())
    throw DeviceError(DeviceError::AllLoops,
                      std::string("there is no GPU driver, ") + CudaDriver);
  // The driver's threads will inherit the visit's signal mask.
  if (!allowsDefaultThreads())
    throw DeviceError(
        DeviceError::AllLoops,
        "the process has no room for the threads of a GPU's driver");
  Gpu *Opened = nullptr;
  onLargeStack([&] { Opened = new Gpu; });
  return *Opened;
}
