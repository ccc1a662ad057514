//===- Workers.cpp - What libomp's threads may and may not do -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Workers.h"
#include "runtime/os/Host.h"
#include "runtime/os/Signals.h"
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <pthread.h>
#include <unistd.h>
#include <utility>

using namespace spwave::rt;

namespace {
struct WorkerState : Teammate {
  std::optional<CpuMask> Adopted;
  /// The affinity that libomp believes the thread to have, if it has another.
  std::optional<CpuMask> Believed;
  bool IsKnown = false;
};

struct Roster {
  std::mutex Lock;
  Teammate *First = nullptr;
  std::atomic<unsigned> Count = 0;
};
} // namespace

static constinit thread_local WorkerState ThisThread;
static constinit Roster Workers;
static constinit std::atomic<bool> WasPreloaded = false, IsWatching = false,
                                   MayWatch = false, HasSeenRegion = false;

void spwave::rt::noteLibompIsShared() { WasPreloaded = true; }

bool spwave::rt::programUsesLibomp() {
  return HasSeenRegion || (WasPreloaded && !IsWatching);
}

Teammate &spwave::rt::thisTeammate() { return ThisThread; }

void spwave::rt::forEachTeammate(FunctionRef<void(Teammate &)> Visit) {
  std::lock_guard Guard(Workers.Lock);
  for (Teammate *Worker = Workers.First; Worker; Worker = Worker->Next)
    Visit(*Worker);
}

unsigned spwave::rt::countWorkers() { return Workers.Count; }

std::vector<pid_t> spwave::rt::listWorkers() {
  std::vector<pid_t> Ids;
  forEachTeammate([&](Teammate &Worker) { Ids.push_back(Worker.Id); });
  return Ids;
}

void spwave::rt::forgetWorkers() {
  std::construct_at(&Workers);
  ThisThread.Believed.reset();
}

static void discharge(void *Worker) {
  std::lock_guard Guard(Workers.Lock);
  for (Teammate **Link = &Workers.First; *Link; Link = &(*Link)->Next)
    if (*Link == Worker) {
      *Link = (*Link)->Next;
      --Workers.Count;
      return;
    }
}

void spwave::rt::enlistWorker() {
  std::lock_guard Guard(Workers.Lock);
  static pthread_key_t Key;
  static const bool HasKey = pthread_key_create(&Key, discharge) == 0;
  ThisThread.Id = gettid();
  if (!HasKey || pthread_setspecific(Key, &thisTeammate()) != 0)
    return;
  ThisThread.Next = std::exchange(Workers.First, &ThisThread);
  ++Workers.Count;
}

WorkerScope::WorkerScope(const sigset_t &Signals, const CpuMask *Processors) {
  WorkerState &Own = ThisThread;
  if (!Own.IsReserved)
    Restored = blockSignals();
  if (!std::exchange(Own.IsKnown, true)) {
    enlistWorker();
    // A thread that was started during a visit has inherited its mask.
    bool IsNew = toWord(blockSignals()) == toWord(*Restored);
    bool Keeps = IsNew && (IsWatching || !WasPreloaded);
    Own.IsReserved = Keeps;
    if (IsNew)
      Restored = Keeps ? std::nullopt : std::optional(Signals);
  }
  if (!Own.IsReserved || !Processors || Own.Adopted == *Processors)
    return;
  if (!Own.Believed)
    Own.Believed.emplace();
  Own.Adopted.emplace(*Processors).install();
}

WorkerScope::~WorkerScope() {
  if (Restored)
    setSignalMask(*Restored);
}

KeptAffinity::~KeptAffinity() {
  if (CpuMask After; After != Before) {
    ThisThread.Believed = After;
    Before.install();
  }
}

// The parts of OMPT that are used, as OpenMP 5.0 defines them.
namespace {
using ToolData = uint64_t;
using Callback = void (*)();
using LookUp = Callback (*)(const char *);

struct Tool {
  int (*Initialize)(LookUp, int Device, ToolData *);
  void (*Finalize)(ToolData *);
  ToolData Data;
};

enum { ParallelBegin = 3, ImplicitTask = 7 };
enum { ScopeBegin = 1, TaskIsInitial = 1, TaskIsImplicit = 2 };
} // namespace

/// A region's data is the signal mask of the thread that starts it. No real one
/// blocks SIGKILL.
static constexpr ToolData OwnRegion = UINT64_MAX;

static void beginRegion(ToolData *, const void *, ToolData *Region, unsigned,
                        int, const void *) {
  *Region = OwnRegion;
  if (isVisiting())
    return;
  HasSeenRegion.store(true, std::memory_order_relaxed);
  sigset_t Mask = {};
  pthread_sigmask(SIG_BLOCK, nullptr, &Mask);
  *Region = toWord(Mask);
}

static void noteTask(int Endpoint, ToolData *Region, ToolData *, unsigned,
                     unsigned, int Flags) {
  // A thread of the program's has made itself known to libomp.
  if (Endpoint == ScopeBegin && (Flags & TaskIsInitial) && !isVisiting())
    HasSeenRegion = true;
  if (Endpoint != ScopeBegin || !(Flags & TaskIsImplicit) ||
      *Region == OwnRegion)
    return;
  WorkerState &Own = ThisThread;
  if (std::optional<CpuMask> Mask = std::exchange(Own.Believed, std::nullopt))
    Mask->install();
  if (!Own.IsReserved)
    return;
  Own.IsReserved = false;
  setSignalMask(toSignals(*Region));
}

static int beginWatching(LookUp Find, int, ToolData *) {
  auto Set =
      reinterpret_cast<int (*)(int, Callback)>(Find("ompt_set_callback"));
  Set(ParallelBegin, reinterpret_cast<Callback>(beginRegion));
  Set(ImplicitTask, reinterpret_cast<Callback>(noteTask));
  IsWatching = true;
  return 1;
}

static bool hasOtherTool() {
  // ThreadSanitizer relies on one that libomp loads if it finds no other.
  return std::getenv("OMP_TOOL_LIBRARIES") ||
         dlsym(RTLD_DEFAULT, "__tsan_init");
}

/// libomp calls the first function of this name in the process, and failing
/// that the one in each library of OMP_TOOL_LIBRARIES.
extern "C" [[gnu::visibility("default")]] Tool *
// NOLINTNEXTLINE(readability-identifier-naming)
ompt_start_tool(unsigned Version, const char *Description) {
  static constinit Tool Watcher = {beginWatching,
                                   [](ToolData *) { IsWatching = false; }, 0};
  auto *Next = reinterpret_cast<decltype(&ompt_start_tool)>(
      dlsym(RTLD_NEXT, "ompt_start_tool"));
  if (Tool *Other = Next ? Next(Version, Description) : nullptr)
    return Other;
  return isVisiting() && MayWatch ? &Watcher : nullptr;
}

std::optional<std::string> spwave::rt::settingForWatching() {
  Dl_info Library = {};
  MayWatch = !hasOtherTool() && dladdr(&IsWatching, &Library);
  if (!MayWatch)
    return std::nullopt;
  return std::string("OMP_TOOL_LIBRARIES=") + Library.dli_fname;
}
