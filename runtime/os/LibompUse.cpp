//===- LibompUse.cpp - When libomp may be called --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/LibompUse.h"
#include "runtime/os/Environment.h"
#include "runtime/os/Helper.h"
#include "runtime/os/Host.h"
#include "runtime/os/Imports.h"
#include "runtime/os/Registration.h"
#include "runtime/os/ResourceProbe.h"
#include "runtime/os/Sandbox.h"
#include "runtime/os/Signals.h"
#include "runtime/os/Stack.h"
#include "runtime/os/Threads.h"
#include "runtime/os/Workers.h"
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <mutex>
#include <pthread.h>
#include <span>
#include <unistd.h>
#include <utility>

using namespace spwave::rt;

/// What libomp may map and allocate as it starts.
static constexpr size_t StartUpBytes = size_t{8} << 20;

namespace {
/// All but the atomics are guarded by the lock.
struct Engine {
  std::mutex Lock;
  Libomp Functions = {};
  /// libomp then fails an assertion if it is started a second time.
  bool HasNoAffinity = false;
  std::optional<int> ExitStatus;
  bool IsWatched = false; ///< A thread runs awaitLastThread.
  /// The program is to start libomp, and has not yet.
  std::atomic<bool> AwaitsProgram = false;
  std::atomic<bool> HasStarted = false, IsRunning = false, IsStopped = false;
  std::atomic<bool> IsExiting = false; ///< The process is.
  /// libomp is shutting down, on a thread that is ending.
  std::atomic<bool> IsEnding = false;
  /// The main thread, and the other live ones that libomp knows.
  unsigned Users = 0;
  std::atomic<unsigned> Uses = 0; ///< Objects of LibompUse.
  std::atomic<pid_t> Process = 0;
  /// Its destructor says when a user ends.
  std::optional<pthread_key_t> UserKey;
  // These last from one fork handler to another.
  std::optional<VettedEnvironment> ChildsVariables;
  std::optional<KeptAffinity> ChildsAffinity;
};

struct UserState {
  TeamOfThread Team;
  bool IsCounted = false, IsEnding = false, HasShutDown = false;
};

/// Threads may still use it while the process exits.
union UndestroyedEngine {
  Engine Value = {};
  ~UndestroyedEngine() {}
};
} // namespace

static constinit UndestroyedEngine Storage;
static constexpr Engine &TheEngine = Storage.Value;
static constinit thread_local UserState ThisUser;

TeamOfThread &spwave::rt::teamOfThread() { return ThisUser.Team; }

bool spwave::rt::isLibompPresent() {
  return isLibompLinked() || TheEngine.HasStarted;
}

bool spwave::rt::isLibompInUse() { return TheEngine.Uses != 0; }

bool spwave::rt::areTeamsStopped() { return TheEngine.IsStopped; }

bool spwave::rt::isUnannouncedChild() { return getpid() != TheEngine.Process; }

size_t spwave::rt::neededStackBytes() {
  size_t Bytes = StackBytes;
  dl_iterate_phdr(
      [](dl_phdr_info *Object, size_t, void *Sum) {
        for (const auto &Part :
             std::span(Object->dlpi_phdr, Object->dlpi_phnum))
          if (Part.p_type == PT_TLS)
            *static_cast<size_t *>(Sum) += Part.p_memsz + Part.p_align;
        return 0;
      },
      &Bytes);
  return Bytes;
}

bool spwave::rt::allowsDefaultThreads() {
  pthread_attr_t Defaults;
  size_t Bytes = 0;
  if (pthread_getattr_default_np(&Defaults) != 0)
    return false;
  pthread_attr_getstacksize(&Defaults, &Bytes);
  pthread_attr_destroy(&Defaults);
  return Bytes >= neededStackBytes() && canStartThreads(1, Bytes);
}

static std::vector<std::string> settingsForStart(const Engine &E) {
  std::vector<std::string> Settings = {"KMP_DUPLICATE_LIB_OK=true"};
  if (E.HasNoAffinity)
    Settings.emplace_back("KMP_AFFINITY=disabled");
  if (!E.Functions.IsShared && !std::getenv("KMP_WARNINGS"))
    Settings.emplace_back("KMP_WARNINGS=false");
  return Settings;
}

static bool canSetAffinity() {
  // libomp aborts if it may read a thread's affinity and may not set it.
  const char *Setting = std::getenv("KMP_AFFINITY");
  return CpuMask().install() && !(Setting && strcasestr(Setting, "disabled"));
}

/// libomp aborts without one.
static bool canCreateKey() {
  pthread_key_t Key = {};
  return pthread_key_create(&Key, nullptr) == 0 && pthread_key_delete(Key) == 0;
}

static void countUser(Engine &E) {
  if (!ThisUser.IsCounted && E.UserKey &&
      pthread_setspecific(*E.UserKey, &ThisUser) == 0) {
    ThisUser.IsCounted = true;
    ++E.Users;
  }
}

// In a forked child, libomp's handler resets the affinity and reads the
// environment again. These two run before it and after it.
static void beginChild() {
  Engine &E = TheEngine;
  endFork();
  if (isSandboxNoted())
    return;
  E.Process = getpid();
  E.Uses = 0;
  // Another thread may have been half way through starting libomp.
  if (E.Lock.try_lock())
    E.Lock.unlock();
  else
    E.IsStopped = true;
  E.IsRunning = E.IsEnding = E.IsWatched = false;
  E.Users = 0;
  ThisUser = {};
  countUser(E);
  forgetWorkers();
  // qemu-user aborts if the child of a threaded process starts a thread.
  if (E.HasStarted && isEmulated())
    E.IsStopped = true;
  if (!E.HasStarted || programUsesLibomp())
    return;
  E.ChildsAffinity.emplace();
  try {
    E.ChildsVariables.emplace(settingsForStart(E), !E.Functions.IsShared);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch)
    // libomp is about to find that out for itself.
  }
}

static void endChild() {
  TheEngine.ChildsVariables.reset();
  TheEngine.ChildsAffinity.reset();
  endFork();
}

/// libomp takes its settings from the moment of its start, and from then on has
/// a fork handler. So a program that may care must be the one to start it.
static bool isProgramsToStart(const Libomp &Library) {
  return isLibompLinked() && Library.KnownThreads(&Libomp::Here) == 0 &&
         (executableMayCall({"prctl", "seccomp_load", "unshare", "setns"}) ||
          (executableMayCall({"__kmpc_fork_call"}) &&
           executableMayCall({"setenv", "unsetenv", "putenv",
                              "sched_setaffinity", "pthread_setaffinity_np",
                              "nice", "setpriority", "sched_setscheduler"})));
}

static bool start(Engine &E) {
  if (E.HasNoAffinity || !canMap(StartUpBytes) || !canCreateKey() ||
      hasNewFilter() || !E.Functions.load())
    return false;
  E.AwaitsProgram = !E.HasStarted && isProgramsToStart(E.Functions);
  if (E.AwaitsProgram)
    return false;
  Registration StandIn;
  if (!StandIn)
    return false;
  if (E.Functions.IsShared)
    noteLibompIsShared();
  E.HasNoAffinity = !canSetAffinity();
  std::vector<std::string> Settings = settingsForStart(E);
  if (std::optional<std::string> Watch = settingForWatching())
    Settings.push_back(*Watch);
  VettedEnvironment Variables(std::move(Settings), !E.Functions.IsShared);
  // libomp takes the processors of this thread for those of the process.
  CpuMask All(getpid());
  All.add(CpuMask());
  All.install();
  E.Functions.MaxThreads();
  if (size_t Needed = neededStackBytes(); E.Functions.GetStackBytes() < Needed)
    E.Functions.SetStackBytes(Needed);
  if (!E.HasStarted) {
    pthread_atfork(beginFork, endFork, endChild);
    on_exit(
        [](int Status, void *) {
          TheEngine.ExitStatus = Status;
          TheEngine.IsExiting = true;
          stopTeams();
        },
        nullptr);
  }
  // libomp has looked for functions that are not there.
  dlerror();
  return E.HasStarted = E.IsRunning = true;
}

namespace {
/// Is destroyed before any key's value is.
struct EndNotice {
  ~EndNotice() { ThisUser.IsEnding = true; }
};
} // namespace

/// Makes the calling thread known to libomp.
static bool enrol(Engine &E) {
  if (ThisUser.Team.Retry.skips())
    return false;
  // Its holder may be waiting for the loader, whose lock this thread may have.
  std::unique_lock Guard(E.Lock, std::defer_lock);
  KeptAffinity Own;
  LibompsMemory Unchecked;
  if (napUntil([&] {
        if (Guard.try_lock() && E.IsEnding)
          Guard.unlock();
        return Guard.owns_lock();
      }))
    countUser(E);
  if (!Guard || !ThisUser.IsCounted || !(E.IsRunning || start(E))) {
    ThisUser.Team.Retry.noteFailure();
    return false;
  }
  // This binds the thread, once.
  E.Functions.MaxThreads();
  E.Functions.NumProcs();
  // The destructor of libomp's key may then run before the runtime's.
  if (E.Functions.IsShared && gettid() != getpid()) [[maybe_unused]]
    static thread_local EndNotice Notice;
  ThisUser.Team.Leader = gettid();
  ThisUser.Team.Size = 1;
  return true;
}

LibompUse::LibompUse() {
  Engine &E = TheEngine;
  if (E.IsStopped || ThisUser.IsEnding)
    return;
  ++E.Uses;
  try {
    if (!E.IsStopped && (ThisUser.Team.Size != 0 || enrol(E)))
      Library = &E.Functions;
  } catch (const std::bad_alloc &) {
    ThisUser.Team.Retry.noteFailure();
  }
  if (!Library)
    --E.Uses;
}

SerialReason LibompUse::obstacle() {
  if (ThisUser.IsEnding || TheEngine.IsExiting)
    return SerialReason::ThreadEnding;
  return TheEngine.AwaitsProgram ? SerialReason::OwnOpenMP
                                 : SerialReason::NoThreads;
}

LibompUse::~LibompUse() {
  if (Library)
    --TheEngine.Uses;
}

static constexpr int HardPause = 2;

/// Has libomp end its threads once the last thread that it knows has ended.
static void shutDownAfterThisThread(Engine &E) {
  KeptAffinity Own;
  E.Functions.GlobalThread(&Libomp::Here);
  // If a thread that it knows asks, it forgets that thread twice.
  auto Ask = [](void *) -> void * {
    TheEngine.Functions.Pause(HardPause);
    return nullptr;
  };
  pthread_t Stranger = {};
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, neededStackBytes());
  if (pthread_create(&Stranger, &Attributes, Ask, nullptr) == 0) {
    pthread_join(Stranger, nullptr);
    E.IsRunning = false;
    E.IsEnding = true;
  }
  pthread_attr_destroy(&Attributes);
}

/// Whether no thread but the caller is left to use libomp. The kernel counts
/// the main thread even once it has ended.
static bool isLastThread() {
  bool IsMain = gettid() == getpid();
  return countThreads() <= 1 + countWorkers() + !IsMain &&
         (IsMain || hasEnded(getpid()));
}

/// Ends the process as its last thread would have. Nothing says when a thread
/// ends that has never come to the runtime, so this has to keep asking.
static void *awaitLastThread(void *Mask) {
  Engine &E = TheEngine;
  using namespace std::chrono_literals;
  for (auto Nap = 1ms; !E.IsStopped; Nap = std::min(2 * Nap, 250ms)) {
    if (isLastThread()) {
      setSignalMask(toSignals(reinterpret_cast<SignalSet>(Mask)));
      std::exit(0);
    }
    std::this_thread::sleep_for(Nap);
  }
  return nullptr;
}

/// For when another of the program's threads may yet be using libomp.
static void watchForLastThread(Engine &E, const sigset_t &Mask) {
  if (pthread_t Watcher = {};
      !E.IsWatched && countWorkers() &&
      pthread_create(&Watcher, nullptr, awaitLastThread,
                     reinterpret_cast<void *>(toWord(Mask))) == 0)
    E.IsWatched = pthread_detach(Watcher) == 0;
}

/// A process ends with its last thread, and that must not be one of libomp's.
/// The key is older than libomp's, so libomp still knows the thread. Its second
/// turn comes after libomp's.
static void endUser(void *) {
  Engine &E = TheEngine;
  if (std::exchange(ThisUser.IsEnding, true) && ThisUser.HasShutDown) {
    E.IsEnding = false;
    return;
  }
  if (E.IsStopped || isSandboxed())
    return;
  sigset_t Mask = {};
  pthread_sigmask(SIG_BLOCK, nullptr, &Mask);
  revisit([&](Caller &) {
    ++E.Uses;
    if (std::lock_guard Guard(E.Lock); --E.Users == 0) {
      awaitHelper();
      bool HasThreads = E.IsRunning && !E.IsStopped;
      if (HasThreads && programUsesLibomp() && !isLastThread()) {
        watchForLastThread(E, Mask);
      } else if (HasThreads) {
        shutDownAfterThisThread(E);
        ThisUser.HasShutDown = true;
        pthread_setspecific(*E.UserKey, &ThisUser);
      }
    }
    --E.Uses;
  });
}

void spwave::rt::stopTeams() {
  // The handler of a fault may call exit from within a region.
  if (!TheEngine.IsStopped.exchange(true) && !isVisiting() && isLibompInUse())
    revisit([](Caller &) { napUntil([] { return !isLibompInUse(); }); });
}

/// Ends libomp's threads at once, if it knows no other thread than the caller.
static void shutDownNow(Engine &E) {
  std::unique_lock Guard(E.Lock, std::try_to_lock);
  if (!Guard || E.Users != ThisUser.IsCounted || programUsesLibomp())
    return;
  std::vector<pid_t> Workers = listWorkers();
  std::erase(Workers, latestHelper());
  KeptAffinity Own;
  E.Functions.GlobalThread(&Libomp::Here);
  E.Functions.Pause(HardPause);
  E.IsRunning = false;
  std::ranges::for_each(Workers, awaitEndOf);
}

void spwave::rt::endLibomp() {
  Engine &E = TheEngine;
  if (!E.IsRunning || isSandboxNoted())
    return;
  // Its destructor would wait for threads that a child of _Fork lacks.
  if ((isLibompInUse() || isUnannouncedChild()) && E.ExitStatus) {
    std::fflush(nullptr);
    _exit(*E.ExitStatus);
  }
  // Its destructor would let a signal's handler fork while it holds its locks.
  if (!isLibompInUse() && !E.Functions.IsShared)
    visit([&](Caller &) { reasonOfFailure([&] { shutDownNow(E); }); });
}

void spwave::rt::withdraw() {
  if (isSandboxed() || isUnannouncedChild())
    return;
  stopTeams();
  if (Engine &E = TheEngine; E.HasStarted)
    visit([&](Caller &) {
      awaitHelper();
      if (pid_t Helper = latestHelper())
        awaitEndOf(Helper);
      // Without memory the threads stay, and sleep.
      if (E.IsRunning)
        reasonOfFailure([&] { shutDownNow(E); });
      // In a child, libomp's fork handler would start it again.
      if (!E.IsRunning && !E.IsEnding && !E.Functions.IsShared)
        E.Functions.retire();
    });
  noteSandbox();
}

[[gnu::constructor(101)]] static void watchProcess() {
  Engine &E = TheEngine;
  E.Process = getpid();
  if (pthread_key_t Key = {}; pthread_key_create(&Key, endUser) == 0)
    E.UserKey = Key;
  if (gettid() == getpid())
    countUser(E);
  if (pthread_atfork(beginFork, endFork, beginChild) != 0)
    E.IsStopped = true;
}
