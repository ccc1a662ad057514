//===- Team.cpp - Parallel regions on libomp ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Cores.h"
#include "runtime/os/Environment.h"
#include "runtime/os/Host.h"
#include "runtime/os/LibompUse.h"
#include "runtime/os/ResourceProbe.h"
#include "runtime/os/Sandbox.h"
#include "runtime/os/Threads.h"
#include "runtime/os/Visit.h"
#include "runtime/os/Workers.h"
#include "runtime/support/SerialReason.h"
#include <algorithm>
#include <atomic>
#include <exception>
#include <unistd.h>
#include <utility>

using namespace spwave::rt;

namespace {
using ThreadBody = std::function<void(unsigned, unsigned)>;

struct Region {
  void runPart(unsigned Thread, unsigned TeamSize) noexcept;

  const ThreadBody &Body;
  const LibompUse *Library = nullptr;
  Visit *Shared = CurrentVisit.Shared;
  const CpuMask *Processors = nullptr;
  FloatState Callers = FloatState::current();
  unsigned Threads = 1;
  std::atomic<bool> Failed = false;
  std::exception_ptr FirstError = nullptr;
};
} // namespace

static constexpr Libomp::Location Here;

static constinit std::atomic<bool> Limited = false;

void spwave::rt::limitTeamsToCores() { Limited = true; }

/// \p Processors is zero if that is not known.
static unsigned limitToCores(unsigned Threads, unsigned Processors) {
  if (!Limited)
    return Threads;
  static const unsigned Quota = cpuQuota("/").value_or(UINT32_MAX);
  return std::min({Threads, Quota, Processors ? Processors : UINT32_MAX});
}

static unsigned countProcessors() {
  Visit *Shared = CurrentVisit.Shared;
  return Shared ? Shared->processors().count() : CpuMask().count();
}

/// Whether the team would be of one, so that libomp need not even be loaded.
static bool needsNoLibomp() {
  // The program's own OpenMP may have changed the number, or bound the thread.
  bool Present = isLibompPresent();
  return (requestedThreads() == 1 && !Present) ||
         (limitToCores(UINT32_MAX, countProcessors()) == 1 &&
          !(Present && isBindingRequested()));
}

static unsigned wantedTeamSize(const LibompUse &Library) {
  // In the program's own parallel region, libomp is not going to grant any.
  if (Library->ActiveLevel() >= Library->MaxActiveLevels())
    return 1;
  // libomp warns of a request that is over its limit.
  unsigned Threads = std::min<unsigned>(
      std::min(Library->MaxThreads(), Library->ThreadLimit()),
      teamOfThread().Affordable);
  // libomp knows the affinity that a thread had before it bound it.
  bool MayBeBound = programUsesLibomp() && Library->ProcBind();
  return limitToCores(Threads,
                      MayBeBound ? Library->NumProcs() : countProcessors());
}

void Region::runPart(unsigned Thread, unsigned TeamSize) noexcept {
  // An index may be computed, and must be rounded as the loop will round it.
  BorrowedFloatState Meanwhile(Callers);
  try {
    Body(Thread, TeamSize);
  } catch (...) {
    if (!Failed.exchange(true))
      FirstError = std::current_exception();
  }
}

static void runRegion(int32_t * /*GlobalThread*/, int32_t *Thread,
                      void *Erased) {
  auto &R = *static_cast<Region *>(Erased);
  unsigned TeamSize = (*R.Library)->TeamSize(&Here);
  if (*Thread == 0)
    return R.runPart(0, R.Threads = TeamSize);
  static constexpr sigset_t NoSignals = {};
  WorkerScope Masks(R.Shared ? R.Shared->Signals.before() : NoSignals,
                    R.Processors);
  CurrentVisit = {R.Shared, /*IsCaller=*/false};
  R.runPart(*Thread, TeamSize);
  CurrentVisit = {};
}

static void fork(const LibompUse &Library, unsigned Threads, Region &R) {
  R.Library = &Library;
  if (R.Shared && !Library->ProcBind())
    R.Processors = &R.Shared->processors();
  if (std::cmp_less(Threads, Library->MaxThreads()))
    Library->PushTeamSize(&Here, Library->GlobalThread(&Here),
                          static_cast<int32_t>(Threads));
  orderStreamingStores();
  Library->Fork(&Here, 1, runRegion, &R);
}

/// Has libomp start its threads now, while there is room. It keeps them.
static void startThreads(const LibompUse &Library, unsigned Threads) {
  HeldSignals Inherited;
  LibompsMemory Unchecked;
  KeptAffinity Own;
  int Dynamic = Library->GetDynamic();
  Library->SetDynamic(0);
  ThreadBody Nothing = [](unsigned, unsigned) {};
  Region R{Nothing};
  fork(Library, Threads, R);
  Library->SetDynamic(Dynamic);
  teamOfThread().Size = Threads;
}

/// Settles for fewer threads than \p Wanted, but not for one.
static bool growTeam(const LibompUse &Library, unsigned Wanted) {
  TeamOfThread &Own = teamOfThread();
  if (Own.Retry.skips())
    return false;
  size_t Bytes = Library->GetStackBytes();
  if (Bytes >= neededStackBytes() && !hasNewFilter())
    for (unsigned Threads = Wanted; Threads > Own.Size;
         Threads = (Threads + 1) / 2)
      if (canStartThreads(Threads - Own.Size, Bytes)) {
        startThreads(Library, Threads);
        break;
      }
  if (Own.Size == 1) {
    Own.Retry.noteFailure();
    return false;
  }
  if (Own.Size < Wanted)
    Own.Affordable = Own.Size;
  return true;
}

/// Calls \p Action with libomp and the size of a team that it can fork now, if
/// that is more than one. Otherwise returns why not, or None if one is all that
/// is wanted.
template <typename Callable>
static SerialReason withTeam(Callable Action) noexcept {
  // Some forks allocate.
  constexpr size_t ForkBytes = size_t{16} << 10;
  try {
    if (needsNoLibomp())
      return SerialReason::None;
    LibompUse Library;
    if (!Library)
      return LibompUse::obstacle();
    unsigned Wanted = wantedTeamSize(Library);
    if (Wanted == 1)
      return SerialReason::None;
    if (Wanted > teamOfThread().Size && !growTeam(Library, Wanted))
      return SerialReason::NoThreads;
    if (!canAllocate(ForkBytes))
      return SerialReason::OutOfMemory;
    Action(Library, std::min(Wanted, teamOfThread().Size));
    return SerialReason::None;
  } catch (const std::bad_alloc &) {
    return SerialReason::OutOfMemory;
  }
}

/// Linux gives the process's signals to the main thread unless that blocks
/// them. Time limits and interactive programs rely on this, when their handlers
/// jump.
static bool divertsJumps() {
  if (!CurrentVisit.Shared || gettid() != getpid())
    return false;
  std::vector<pid_t> Workers = listWorkers();
  if (countThreads() == 1 + Workers.size())
    return false;
  SignalSet Jumping = jumpingAmong(CurrentVisit.Shared->Signals.held());
  return Jumping && mayOthersHandle(Jumping, Workers);
}

void spwave::rt::requireTeam() {
  if (divertsJumps())
    throw GiveUp(SerialReason::DivertsSignal);
  if (SerialReason Reason = withTeam([](const LibompUse &, unsigned) {});
      Reason != SerialReason::None)
    throw GiveUp(Reason);
}

unsigned spwave::rt::expectedTeamSize() {
  if (needsNoLibomp())
    return 1;
  LibompUse Library;
  if (!Library)
    throw GiveUp(LibompUse::obstacle());
  return wantedTeamSize(Library);
}

unsigned spwave::rt::onEachThread(const ThreadBody &Body, unsigned MaxThreads) {
  Region R{Body};
  if (MaxThreads > 1)
    withTeam([&](const LibompUse &Library, unsigned Threads) {
      fork(Library, std::min(Threads, MaxThreads), R);
    });
  if (!R.Library)
    R.runPart(0, 1);
  if (R.FirstError)
    std::rethrow_exception(R.FirstError);
  return R.Threads;
}

void spwave::rt::parallelFor(size_t Count,
                             const std::function<void(size_t)> &Body) {
  std::atomic<size_t> Next = 0;
  auto Drain = [&](unsigned, unsigned) {
    for (size_t I = Next++; I < Count; I = Next++)
      Body(I);
  };
  onEachThread(std::cref(Drain), Count > 1 ? UINT32_MAX : 1);
}

bool spwave::rt::isOnlyThread() {
  std::vector<pid_t> Workers = listWorkers();
  if (countThreads() != 1 + Workers.size()) {
    // A worker may be running the code of a thread that waits for it.
    if (programUsesLibomp() || isLibompInUse())
      Workers.clear();
    return areOthersAsleep(Workers);
  }
  if (Workers.empty() || !programUsesLibomp())
    return true;
  LibompUse Library;
  return Library && Library->ActiveLevel() == 0;
}
