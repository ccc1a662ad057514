//===- Team.cpp - Parallel regions on libomp ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/ControlGroups.h"
#include "runtime/os/Diversion.h"
#include "runtime/os/Environment.h"
#include "runtime/os/Helper.h"
#include "runtime/os/Host.h"
#include "runtime/os/LibompUse.h"
#include "runtime/os/Ranks.h"
#include "runtime/os/ResourceProbe.h"
#include "runtime/os/Sandbox.h"
#include "runtime/os/Threads.h"
#include "runtime/os/Visit.h"
#include "runtime/os/Workers.h"
#include "runtime/support/SerialReason.h"
#include <algorithm>
#include <atomic>
#include <sys/sysinfo.h>
#include <unistd.h>
#include <utility>

using namespace spwave::rt;

static constinit std::atomic<TeamLimit> Limited = TeamLimit::None;

void spwave::rt::limitTeams(TeamLimit Limit) { Limited = Limit; }

/// What a quota and the other ranks on the node leave to this process.
static unsigned findShareOfNode() {
  // A number of threads that is set for a job's ranks is their share.
  unsigned Ranks = requestedThreads() ? 1 : countLocalRanks();
  unsigned Cores = cpuQuota("/").value_or(UINT32_MAX);
  if (Ranks > 1)
    Cores = std::min(Cores, processorsOfJob(get_nprocs()));
  return std::max(Cores / Ranks, 1U);
}

/// \p Processors is zero if that is not known.
static unsigned limitToCores(unsigned Threads, unsigned Processors) {
  if (Limited == TeamLimit::None)
    return Threads;
  static const unsigned Share = findShareOfNode();
  return std::min({Threads, Share, Processors ? Processors : UINT32_MAX,
                   teamOfThread().Cores.limit(now())});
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
         Limited == TeamLimit::Caller || isHelper() ||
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

/// Has libomp start its threads now, while there is room. It keeps them.
static void startThreads(const LibompUse &Library, unsigned Threads) {
  HeldSignals Inherited;
  LibompsMemory Unchecked;
  KeptAffinity Own;
  int Dynamic = Library->GetDynamic();
  Library->SetDynamic(0);
  auto Nothing = [](unsigned, unsigned) {};
  // The regions after the first are only timed.
  for (unsigned Round = 0; Round <= RecentTime::Capacity; ++Round) {
    Region(Nothing, Sequel::Runtime).fork(*Library, teamOfThread(), Threads);
    teamOfThread().Size = Threads;
  }
  Library->SetDynamic(Dynamic);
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

void spwave::rt::requireTeam() {
  if (isDiverting())
    throw GiveUp(SerialReason::DivertsSignal);
  if (SerialReason Reason = withTeam([](const LibompUse &, unsigned) {});
      Reason != SerialReason::None)
    throw GiveUp(Reason);
}

Machine spwave::rt::describeCosts() {
  TeamOfThread &Own = teamOfThread();
  if (Nanoseconds Time = now(); Own.Cores.needsReview(Time))
    Own.Cores.review(countFreeCores(1 + Own.spinningAt(Time)), Time);
  Machine Found;
  Found.Contended = Own.Cores.limit(now()) != UINT32_MAX;
  Found.HelperTime = helperTime();
  if (Own.Size > 1)
    Found.StartUp = 0;
  Found.Signal = Own.Signal.typical(Found.Signal);
  Found.Fork = Own.Fork.typical(Found.Fork);
  Found.Wake = Own.Wake.typical(Found.Wake);
  return Found;
}

unsigned spwave::rt::mostThreads() {
  static const unsigned Processors = get_nprocs();
  return Processors;
}

Machine spwave::rt::describeMachine() {
  Machine Found = describeCosts();
  if (needsNoLibomp())
    return Found;
  LibompUse Library;
  if (!Library)
    throw GiveUp(LibompUse::obstacle());
  Found.Threads = wantedTeamSize(Library);
  return Found;
}

unsigned spwave::rt::onEachThread(ThreadBody Body, unsigned MaxThreads,
                                  Sequel Next) {
  Region R(Body, Next);
  bool Forked = false;
  if (MaxThreads > 1)
    withTeam([&](const LibompUse &Library, unsigned Threads) {
      R.fork(*Library, teamOfThread(), std::min(Threads, MaxThreads));
      Forked = true;
    });
  if (!Forked)
    R.runAlone();
  return R.finish();
}

void spwave::rt::parallelFor(size_t Count, FunctionRef<void(size_t)> Body,
                             Sequel Next) {
  // Threads that probe neighbouring pages would contend for the kernel's lock
  // on their table. So each begins with a share of its own.
  std::array<std::atomic<size_t>, 16> Taken = {};
  auto Drain = [&](unsigned Thread, unsigned TeamSize) {
    size_t Shares = std::min<size_t>(TeamSize, Taken.size());
    for (size_t Turn = 0; Turn < Shares; ++Turn) {
      size_t Share = (Thread + Turn) % Shares, First = Count * Share / Shares,
             Size = Count * (Share + 1) / Shares - First;
      for (size_t I = Taken[Share]++; I < Size; I = Taken[Share]++)
        Body(First + I);
    }
  };
  onEachThread(Drain, Count > 1 ? UINT32_MAX : 1, Next);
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
