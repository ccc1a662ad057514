//===- Driver.cpp - A CUDA driver that needs no GPU -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The entry points of libcuda.so that LLVM's liboffload looks up, on one
/// simulated device. With this library's folder in LD_LIBRARY_PATH, a test runs
/// its real PTX through the real liboffload. Device.h says how to inject
/// failures.
///
//===----------------------------------------------------------------------===//

#include "Device.h"

#include <atomic>
#include <cerrno>
#include <cfenv>
#include <cstdio>
#include <mutex>

using namespace simulator;
using enum Status;

namespace {
/// The device, for one call at a time and in the default floating-point mode.
/// The caller gets its mode, its flags and its errno back.
class Gpu {
public:
  Gpu() {
    std::fegetenv(&Environment);
    std::fesetenv(FE_DFL_ENV);
  }
  ~Gpu() {
    std::fesetenv(&Environment);
    errno = Errno;
  }
  Device *operator->() const {
    // Never destroyed, since calls may come while the process exits.
    static auto *TheDevice = new Device;
    return TheDevice;
  }

private:
  static inline std::mutex Mutex;
  int Errno = errno;
  std::lock_guard<std::mutex> Lock{Mutex};
  std::fenv_t Environment;
};
} // namespace

constexpr uintptr_t TheContext = 1;

template <typename T>
static Status give(T *Out, std::type_identity_t<T> Value) {
  *Out = Value;
  return Success;
}

static Status giveHandle(uintptr_t *Out) {
  static std::atomic<uintptr_t> Last = 16;
  return give(Out, ++Last);
}

static int deviceAttribute(int Attribute) {
  switch (Attribute) {
  case 1: // Threads in a block, then along x and y.
  case 2:
  case 3:
    return 1024;
  case 4: // Threads along z.
    return 64;
  case 5: // Blocks along x.
    return INT32_MAX;
  case 6: // Blocks along y and z.
  case 7:
    return 65535;
  case 10: // Threads in a warp.
    return 32;
  case 16: // Multiprocessors.
    return 4;
  case 39: // Threads on a multiprocessor.
    return 2048;
  case 75: // The major part of the compute capability.
    return 9;
  default:
    return 0;
  }
}

static const char *describe(Status Error) {
  switch (Error) {
  case Success:
    return "no error";
  case InvalidValue:
    return "invalid value";
  case OutOfMemory:
    return "out of memory";
  case InvalidDevice:
    return "no such device";
  case InvalidPtx:
    return "the PTX was refused";
  case NotFound:
    return "no such symbol";
  case IllegalAddress:
    return "illegal address";
  case LaunchOutOfResources:
    return "too few resources for the launch";
  case AlreadyRegistered:
    return "the memory is already registered";
  case NotRegistered:
    return "the memory is not registered";
  case MisalignedAddress:
    return "misaligned address";
  case LaunchFailed:
    return "the kernel failed";
  case NotSupported:
    return "not simulated";
  default:
    return "unknown error";
  }
}

// NOLINTBEGIN(readability-identifier-naming): CUDA's names end in _v2.
#pragma GCC visibility push(default)
extern "C" {

Status cuInit(unsigned) { return Gpu()->initialize(); }
Status cuDriverGetVersion(int *Out) { return give(Out, 12080); }
Status cuGetErrorString(Status Error, const char **Out) {
  return give(Out, describe(Error));
}

Status cuDeviceGetCount(int *Out) { return give(Out, 1); }
Status cuDeviceGet(int *Out, int Index) {
  return Index ? InvalidDevice : give(Out, 0);
}
Status cuDeviceGetName(char *Out, int Size, int) {
  std::snprintf(Out, Size, "Simulated GPU");
  return Success;
}
Status cuDeviceGetUuid(std::array<char, 16> *Out, int) {
  return give(Out, {1});
}
Status cuDeviceTotalMem_v2(size_t *Out, int) {
  return give(Out, Memory::Capacity);
}
Status cuDeviceGetAttribute(int *Out, int Attribute, int) {
  return give(Out, deviceAttribute(Attribute));
}

Status cuDevicePrimaryCtxRetain(uintptr_t *Out, int) {
  return give(Out, TheContext);
}
Status cuDevicePrimaryCtxGetState(int, unsigned *Flags, int *Active) {
  *Flags = 0;
  return give(Active, 0);
}
Status cuDevicePrimaryCtxSetFlags_v2(int, unsigned) { return Success; }
Status cuDevicePrimaryCtxRelease_v2(int) { return Success; }
Status cuCtxSetCurrent(uintptr_t) { return Success; }
Status cuCtxGetDevice(int *Out) { return give(Out, 0); }
Status cuCtxGetLimit(size_t *Out, int) { return give(Out, 1024); }
Status cuCtxSetLimit(int, size_t) { return Success; }

Status cuStreamCreate(Stream *Out, unsigned) { return giveHandle(Out); }
Status cuStreamSynchronize(Stream S) { return Gpu()->synchronize(S); }
Status cuStreamQuery(Stream S) { return Gpu()->synchronize(S); }
Status cuStreamDestroy_v2(Stream) { return Success; }
Status cuEventCreate(uintptr_t *Out, unsigned) { return giveHandle(Out); }
Status cuEventDestroy(uintptr_t) { return Success; }

Status cuMemAlloc_v2(uint64_t *Out, size_t Size) {
  return Gpu()->allocate(Size, *Out);
}
Status cuMemFree_v2(uint64_t Address) { return Gpu()->release(Address); }
Status cuMemcpyHtoDAsync_v2(uint64_t To, const void *From, size_t Size,
                            Stream S) {
  return Gpu()->upload(S, To, From, Size);
}
Status cuMemcpyDtoHAsync_v2(void *To, uint64_t From, size_t Size, Stream S) {
  return Gpu()->download(S, To, From, Size);
}
Status cuMemcpyHtoD_v2(uint64_t To, const void *From, size_t Size) {
  return Gpu()->upload(0, To, From, Size);
}
Status cuMemcpyDtoH_v2(void *To, uint64_t From, size_t Size) {
  return Gpu()->download(0, To, From, Size);
}

Status cuMemHostRegister_v2(uintptr_t Address, size_t Size, unsigned) {
  return Gpu()->registerHost(Address, Size);
}
Status cuMemHostRegister(uintptr_t Address, size_t Size, unsigned) {
  return Gpu()->registerHost(Address, Size);
}
Status cuMemHostUnregister(uintptr_t Address) {
  return Gpu()->unregisterHost(Address);
}
Status cuPointerGetAttribute(void *Out, int Attribute, uint64_t Address) {
  enum { Context = 1, MemoryType, DevicePointer, HostPointer, IsManaged = 8 };
  enum { HostMemory = 1, DeviceMemory };
  bool OnDevice = Gpu()->isAllocated(Address);
  if (!OnDevice && !Gpu()->isRegistered(Address))
    return InvalidValue;
  switch (Attribute) {
  case Context:
    return give(static_cast<uintptr_t *>(Out), TheContext);
  case MemoryType:
    return give(static_cast<unsigned *>(Out),
                OnDevice ? DeviceMemory : HostMemory);
  case DevicePointer:
    return give(static_cast<uint64_t *>(Out), Address);
  case HostPointer:
    return OnDevice ? InvalidValue
                    : give(static_cast<uint64_t *>(Out), Address);
  case IsManaged:
    return give(static_cast<unsigned *>(Out), 0);
  default:
    return NotSupported;
  }
}

Status cuModuleLoadDataEx(Module **Out, const char *Ptx, unsigned, int *,
                          void **) {
  return Gpu()->load(Ptx, *Out);
}
Status cuModuleUnload(Module *M) { return Gpu()->unload(M); }
Status cuModuleGetGlobal_v2(uint64_t *, size_t *, Module *, const char *) {
  return NotFound;
}
Status cuModuleGetFunction(Kernel **Out, Module *M, const char *Name) {
  auto Found = M->find(Name);
  return Found == M->end() ? NotFound : give(Out, &Found->second);
}
Status cuFuncGetAttribute(int *Out, int Attribute, Kernel *K) {
  constexpr int MaxThreadsPerBlock = 0;
  return give(Out, Attribute == MaxThreadsPerBlock ? K->MaxThreads : 0);
}
Status cuFuncGetParamInfo(Kernel *K, size_t Index, size_t *Offset,
                          size_t *Size) {
  if (Index >= K->Parameters.size())
    return InvalidValue;
  *Offset = K->Parameters[Index].Offset;
  return give(Size, K->Parameters[Index].Size);
}

/// Takes the arguments as liboffload passes them: in one buffer, which \p Extra
/// describes by pairs of a key and a value.
Status cuLaunchKernel(Kernel *K, unsigned GridX, unsigned GridY, unsigned GridZ,
                      unsigned BlockX, unsigned BlockY, unsigned BlockZ,
                      unsigned SharedBytes, Stream S, void **Parameters,
                      void **Extra) {
  if (!GridY || !GridZ || !BlockY || !BlockZ)
    return InvalidValue;
  if (GridY > 1 || GridZ > 1 || BlockY > 1 || BlockZ > 1 || SharedBytes ||
      Parameters)
    return NotSupported;
  enum : uintptr_t { BufferPointer = 1, BufferSize };
  const uint8_t *Buffer = nullptr;
  size_t Size = 0;
  for (; Extra && Extra[0]; Extra += 2) {
    if (uintptr_t(Extra[0]) == BufferPointer)
      Buffer = static_cast<uint8_t *>(Extra[1]);
    else if (uintptr_t(Extra[0]) == BufferSize)
      Size = *static_cast<size_t *>(Extra[1]);
  }
  if (Size && !Buffer)
    return InvalidValue;
  return Gpu()->launch(S, {K, GridX, BlockX, {Buffer, Buffer + Size}});
}

// liboffload ignores a driver that lacks any of these.
#define NOT_SIMULATED(Name)                                                    \
  Status Name() { return NotSupported; }
NOT_SIMULATED(cuCtxEnablePeerAccess)
NOT_SIMULATED(cuDeviceCanAccessPeer)
NOT_SIMULATED(cuEventQuery)
NOT_SIMULATED(cuEventRecord)
NOT_SIMULATED(cuEventSynchronize)
NOT_SIMULATED(cuFuncSetAttribute)
NOT_SIMULATED(cuLaunchHostFunc)
NOT_SIMULATED(cuMemAllocAsync)
NOT_SIMULATED(cuMemAllocHost_v2)
NOT_SIMULATED(cuMemAllocManaged)
NOT_SIMULATED(cuMemFreeAsync)
NOT_SIMULATED(cuMemFreeHost)
NOT_SIMULATED(cuMemcpyDtoDAsync_v2)
NOT_SIMULATED(cuMemcpyPeerAsync)
NOT_SIMULATED(cuMemsetD8Async)
NOT_SIMULATED(cuMemsetD16Async)
NOT_SIMULATED(cuMemsetD32Async)
NOT_SIMULATED(cuMemsetD2D8Async)
NOT_SIMULATED(cuMemsetD2D16Async)
NOT_SIMULATED(cuMemsetD2D32Async)
NOT_SIMULATED(cuOccupancyMaxPotentialBlockSize)
NOT_SIMULATED(cuStreamAddCallback)
NOT_SIMULATED(cuStreamWaitEvent)

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
