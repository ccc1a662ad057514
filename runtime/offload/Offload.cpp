//===- Offload.cpp - The process's one device -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/offload/Offload.h"
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <unistd.h>

using namespace spwave::rt;

namespace {
struct Session {
  void open(const Settings &Options);
  void evict();

  std::optional<DeviceState> State;
  DeviceCache Cache;
  std::map<const void *, DeviceLoop> Loops;
  std::string Failure; ///< Why the device cannot be used, once it cannot.
};
} // namespace

/// A forked child has no use of its parent's device, nor perhaps of the lock.
static constinit std::atomic<pid_t> Owner = 0;
static constinit std::mutex SessionLock;
static constinit Session *TheSession = nullptr; ///< It is never destroyed.
static constinit std::atomic<bool> IsExiting = false;

/// Runs before the destructors of the device's libraries.
static void closeDevice() {
  IsExiting = true;
  if (Owner == getpid() && !isVisiting())
    std::lock_guard Waiting(SessionLock);
}

void Session::open(const Settings &Options) {
  bool UsesHost = Options.Schedule.Kind == Mode::Device && !hasGpuDriver();
  Device &Target = UsesHost ? openHostDevice() : openGpu();
  if (std::atexit(closeDevice) != 0)
    throw DeviceError(DeviceError::AllLoops, "the process is exiting");
  // The program may have its own uses for the device.
  State.emplace(DeviceMemory(
      Target, Options.DeviceMemory.value_or(Target.MemoryBytes / 2)));
  State->TrackPages = Options.TrackPages;
}

void Session::evict() {
  if (!State)
    return;
  Cache.evict();
  State->Mirrors = {};
  State->Scratch.reset();
  State->Stage = {};
}

static void run(Session &S, const Call &C, DeviceLoop &Loop,
                const std::optional<Rival> &Other, Caller &From,
                DeviceStats &Stats) {
  bool WasEmpty = S.State->Memory.isEmpty();
  try {
    return Loop.run(C, *S.State, Other, From, Stats);
  } catch (const OutOfDeviceMemory &) {
    // Much of it may mirror arrays that have long been freed.
    S.evict();
    if (WasEmpty)
      throw;
  }
  run(S, C, Loop, Other, From, Stats);
}

void spwave::rt::offload(const Call &C, const void *Loop,
                         const Settings &Options,
                         const std::optional<Rival> &Other, Caller &From,
                         DeviceStats &Stats) {
  if (pid_t First = 0;
      !Owner.compare_exchange_strong(First, getpid()) && First != getpid())
    throw DeviceError(DeviceError::AllLoops,
                      "the process was forked after the device was opened");
  std::unique_lock Held(SessionLock, std::try_to_lock);
  if (IsExiting)
    throw DeviceError(DeviceError::AllLoops, "the process is exiting");
  if (!Held)
    throw DeviceError(DeviceError::ThisCall, "another thread has the device");
  if (!TheSession)
    TheSession = new Session;
  Session &S = *TheSession;
  if (!S.Failure.empty())
    throw DeviceError(DeviceError::AllLoops, S.Failure);

  try {
    if (!S.State)
      S.open(Options);
    Stats.Name = S.State->Memory.Target.Name;
    S.State->Memory.Moved = &Stats.Moved;
    run(S, C, S.Loops.try_emplace(Loop, S.Cache).first->second, Other, From,
        Stats);
  } catch (const DeviceError &Error) {
    if (Error.Affects == DeviceError::AllLoops) {
      S.evict();
      S.Failure = Error.what();
    }
    throw;
  }
}

bool spwave::rt::hasTriedDevice() { return Owner; }

/// Passes \p Use the session, if this process can still use one. Returns false
/// if another thread has it.
template <typename Callable> static bool tryWithSession(Callable Use) {
  if (Owner != getpid())
    return true;
  std::unique_lock Held(SessionLock, std::try_to_lock);
  if (Held && !IsExiting && TheSession)
    Use(*TheSession);
  return Held.owns_lock();
}

void spwave::rt::releaseDevice() {
  tryWithSession([](Session &S) {
    S.evict();
    S.Cache.clear();
  });
}

bool spwave::rt::forgetOnDevice(const void *Loop) {
  return tryWithSession([&](Session &S) { S.Loops.erase(Loop); });
}
