//===- Device.h - The state of the simulated GPU ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A kernel runs as late as it may: when its stream is synchronized or copies,
/// or when memory or a module is freed. A copy on another stream overtakes it.
/// Once a kernel has faulted, every later operation gives its error.
///
/// SIMULATED_GPU_FAIL=NAME[:N] fails the Nth operation of a kind (by default
/// the first) and all later ones. The kinds are init, alloc, load, launch,
/// sync, upload and download. liboffload also synchronizes after each copy that
/// has no queue.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_DEVICE_H
#define SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_DEVICE_H

#include "Interpreter.h"

#include <string_view>

namespace simulator {

/// A handle that is only compared.
using Stream = uintptr_t;

class Device {
public:
  Status initialize();
  Status allocate(uint64_t Size, uint64_t &Address);
  Status release(uint64_t Address);
  Status upload(Stream S, uint64_t To, const void *From, size_t Size);
  Status download(Stream S, void *To, uint64_t From, size_t Size);
  Status load(const char *Ptx, Module *&Loaded);
  Status unload(Module *Loaded);
  Status launch(Stream S, Launch L);
  Status synchronize(Stream S);

  Status registerHost(uintptr_t Address, size_t Size);
  Status unregisterHost(uintptr_t Address);
  bool isRegistered(uintptr_t Address, size_t Size = 1) const;
  bool isAllocated(uint64_t Address) { return Global.find(Address, 1); }

private:
  Status admit(std::string_view Kind, Status Injected);
  void drain(Stream S);
  void drainAll();

  Memory Global;
  std::map<Stream, std::vector<Launch>> Pending;
  std::map<uintptr_t, size_t> Registered;
  Status Sticky = Status::Success;
  uint64_t Attempts = 0; ///< Operations of the kind that is to fail.
};

} // namespace simulator

#endif // SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_DEVICE_H
