//===- Device.cpp - The state of the simulated GPU ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"
#include "Parser.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

using namespace simulator;
using enum Status;

/// Whether an operation of \p Kind may go ahead, or else its error.
Status Device::admit(std::string_view Kind, Status Injected) {
  const char *Setting = std::getenv("SIMULATED_GPU_FAIL");
  if (!Setting || Sticky != Success)
    return Sticky;
  const char *End = Setting + std::strcspn(Setting, ":");
  if (Kind != std::string_view(Setting, End))
    return Success;
  uint64_t First = *End ? std::strtoull(End + 1, nullptr, 10) : 1;
  return ++Attempts >= First ? Injected : Success;
}

void Device::drain(Stream S) {
  for (Launch &L : std::exchange(Pending[S], {}))
    if (Sticky == Success)
      Sticky = interpret(L, Global);
}

void Device::drainAll() {
  for (const auto &Entry : Pending)
    drain(Entry.first);
}

Status Device::initialize() { return admit("init", Unknown); }

Status Device::allocate(uint64_t Size, uint64_t &Address) {
  Status Error = admit("alloc", OutOfMemory);
  return Error == Success ? Global.allocate(Size, Address) : Error;
}

Status Device::release(uint64_t Address) {
  drainAll();
  return Sticky == Success ? Global.release(Address) : Sticky;
}

Status Device::upload(Stream S, uint64_t To, const void *From, size_t Size) {
  drain(S);
  if (Status Error = admit("upload", Unknown); Error != Success || !Size)
    return Error;
  uint8_t *Bytes = Global.find(To, Size);
  if (!Bytes)
    return InvalidValue;
  std::memcpy(Bytes, From, Size);
  return Success;
}

Status Device::download(Stream S, void *To, uint64_t From, size_t Size) {
  drain(S);
  Status Error = admit("download", Unknown);
  // An injected failure strikes halfway through the copy.
  if (Error == Unknown)
    std::memset(To, uint8_t(Junk), (Size + 1) / 2);
  if (Error != Success || !Size)
    return Error;
  const uint8_t *Bytes = Global.find(From, Size);
  if (!Bytes)
    return InvalidValue;
  std::memcpy(To, Bytes, Size);
  return Success;
}

Status Device::load(const char *Ptx, Module *&Loaded) {
  if (Status Error = admit("load", InvalidPtx); Error != Success)
    return Error;
  std::optional<Module> Parsed = parse(Ptx);
  if (!Parsed)
    return InvalidPtx;
  Loaded = new Module(std::move(*Parsed));
  return Success;
}

Status Device::unload(Module *Loaded) {
  drainAll();
  delete Loaded;
  return Sticky;
}

Status Device::launch(Stream S, Launch L) {
  if (Status Error = admit("launch", LaunchOutOfResources); Error != Success)
    return Error;
  if (!L.Blocks || L.Blocks > INT32_MAX || !L.Threads ||
      L.Threads > L.Function->MaxThreads ||
      L.Arguments.size() != L.Function->ParameterBytes)
    return InvalidValue;
  Pending[S].push_back(std::move(L));
  return Success;
}

Status Device::synchronize(Stream S) {
  drain(S);
  return admit("sync", LaunchFailed);
}

Status Device::registerHost(uintptr_t Address, size_t Size) {
  if (!Address || !Size)
    return InvalidValue;
  if (isRegistered(Address, Size))
    return AlreadyRegistered;
  Registered[Address] = Size;
  return Success;
}

Status Device::unregisterHost(uintptr_t Address) {
  return Registered.erase(Address) ? Success : NotRegistered;
}

bool Device::isRegistered(uintptr_t Address, size_t Size) const {
  return std::ranges::any_of(Registered, [&](const auto &Range) {
    return Range.first < Address + Size && Address < Range.first + Range.second;
  });
}
