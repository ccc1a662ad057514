//===- Measurement.cpp - Where a measured program spends its time ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/measuring/Measurement.h"
#include "runtime/os/Host.h"
#include "runtime/support/Limits.h"
#include <algorithm>
#include <pthread.h>
#include <span>
#include <utility>

using namespace spwave::rt;

/// About what it takes to trace and to replay one access.
static constexpr double SecondsPerRecord = 50e-9;

namespace {
struct alignas(FalseSharingBytes) ProbedThread {
  spwave_thread Shared = {};
  std::atomic<bool> IsSampled = false;
};
} // namespace

/// Later threads take over the places of earlier ones, but for the first's.
static constinit std::array<ProbedThread, 256> ProbedThreads;
static constinit std::atomic<size_t> NumAttached = 0;
[[gnu::tls_model(
    "initial-exec")]] static constinit thread_local spwave_thread *OwnStack =
    nullptr;
static constinit std::atomic<Measurement *> TheMeasurement = nullptr;

Measurement *spwave::rt::measurement() { return TheMeasurement; }

spwave_thread &spwave::rt::attachThread() {
  if (OwnStack)
    return *OwnStack;
  size_t Number = NumAttached++;
  ProbedThread &Own =
      ProbedThreads[Number ? 1 + (Number - 1) % (ProbedThreads.size() - 1) : 0];
  // The loop that a worker serves is on the caller's stack.
  Own.IsSampled = !isWorking();
  return *(OwnStack = &Own.Shared);
}

bool spwave::rt::isTracing() { return OwnStack && OwnStack->tracing; }

void spwave::rt::noteObstacle() {
  Measurement *M = TheMeasurement;
  if (M && OwnStack && OwnStack->depth - 1 < SPWAVE_MAX_FRAMES)
    if (std::optional<uint32_t> Site =
            M->Known.numberOf(OwnStack->frames[OwnStack->depth - 1].site))
      std::atomic_ref(M->Known.IsSerial[*Site])
          .store(1, std::memory_order_relaxed);
}

bool Measurement::mayTrace() const {
  constexpr Nanoseconds Allowance = 10 * Millisecond;
  return 3 * Tracing <= Sampled + 3 * Allowance;
}

bool Measurement::affordComparison(Nanoseconds Time) {
  if (8 * (Comparing + Time) > Sampled)
    return false;
  Comparing += Time;
  return true;
}

template <typename T> static T peek(T &Shared) {
  return std::atomic_ref(Shared).load(std::memory_order_relaxed);
}

static void chargeSite(Measurement &M, uint32_t Site, Nanoseconds Time) {
  Measurement::SiteState &State = M.States[Site];
  State.Seconds += static_cast<float>(Time) / 1e9F;
  if (size_t Done = State.Traces;
      Done < Measurement::TraceLengths.size() && peek(M.Known.IsSerial[Site]) &&
      M.mayTrace() &&
      State.Seconds >=
          Done * Measurement::TraceLengths[Done] * SecondsPerRecord)
    std::atomic_ref(M.Known.Wanted[Site]).store(1, std::memory_order_relaxed);
}

static void sampleThreads(Nanoseconds Elapsed) {
  // Of each frame of each thread, at the previous sample.
  static constinit std::array<std::array<uint64_t, SPWAVE_MAX_FRAMES>,
                              ProbedThreads.size()>
      Entries = {};
  Measurement *M = TheMeasurement;
  if (!M)
    return;
  std::array<uint32_t, ProbedThreads.size()> Tops;
  size_t Busy = 0;
  bool AnyTracing = M->IsReplaying;
  for (size_t Number = 0;
       Number < std::min(NumAttached.load(), ProbedThreads.size()); ++Number) {
    spwave_thread &Stack = ProbedThreads[Number].Shared;
    bool Traces = peek(Stack.tracing);
    AnyTracing |= Traces;
    uint64_t Depth =
        ProbedThreads[Number].IsSampled && !Traces ? peek(Stack.depth) : 0;
    uint32_t Top = StackTree::Root;
    for (uint64_t Level = 0; Level < SPWAVE_MAX_FRAMES; ++Level) {
      uint64_t Count = peek(Stack.frames[Level].entries);
      uint64_t New = Count - std::exchange(Entries[Number][Level], Count);
      std::optional<uint32_t> Site =
          M->Known.numberOf(peek(Stack.frames[Level].site));
      if (Level >= Depth || !Site)
        continue;
      Top = M->Stacks.childOf(Top, *Site,
                              New > static_cast<uint64_t>(Elapsed / BriefCall));
      chargeSite(*M, *Site, Elapsed);
    }
    if (Top != StackTree::Root)
      Tops[Busy++] = Top;
  }
  M->Sampled += Elapsed;
  if (AnyTracing)
    M->Tracing += Elapsed;
  else
    for (uint32_t Top : std::span(Tops).first(Busy))
      M->Stacks.addTime(Top, Elapsed / static_cast<Nanoseconds>(Busy));
}

void spwave::rt::registerModule(spwave_module &Module) {
  static const bool Started = [] {
    auto New = std::make_unique<Measurement>();
    if (!startSampler(sampleThreads))
      return false;
    TheMeasurement = New.release();
    // A child writes no report, and may lack the thread that holds the lock.
    pthread_atfork(nullptr, nullptr, [] {
      TheMeasurement = nullptr;
      if (OwnStack)
        OwnStack->tracing = 0;
    });
    return true;
  }();
  if (Measurement *M = TheMeasurement; Started && M) {
    std::lock_guard Guard(M->Lock);
    M->Known.add(Module);
  }
}
