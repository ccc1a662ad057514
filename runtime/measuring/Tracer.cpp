//===- Tracer.cpp - Records some iterations of one loop -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/measuring/Tracer.h"
#include "runtime/measuring/Measurement.h"
#include "runtime/os/Host.h"
#include "runtime/support/SerialReason.h"
#include <algorithm>

using namespace spwave::rt;

namespace {
struct TraceUnderWay {
  /// Whether the traced call of the loop goes on.
  bool isLive() const {
    return Thread->depth > Level && Thread->frames[Level].entries == Entries;
  }

  spwave_thread *Thread = nullptr;
  uint32_t Site = 0;
  uint64_t Level = 0, Entries = 0; ///< Of the loop's frame.
  TraceRecord *Records = nullptr;  ///< They are never freed.
  size_t Count = 0;
  /// An access to many bytes takes longer to replay, and so more of this.
  int64_t Room = 0;
};
} // namespace

/// Whoever sets it has the trace.
static constinit std::atomic<bool> IsTraceTaken = false;
static constinit TraceUnderWay Current;

/// A signal's handler may have come between, and ended the trace already.
static void endTrace() {
  Current.Room = 0;
  if (!std::atomic_ref(Current.Thread->tracing).exchange(0))
    return;
  // In a handler the trace is lost.
  visit([](Caller &) {
    Measurement *M = measurement();
    if (!M)
      return;
    M->IsReplaying = true;
    reasonOfFailure([&] {
      std::lock_guard Guard(M->Lock);
      M->Traced[Current.Site].merge(
          findDependences({Current.Records, Current.Count}, M->Known.Events));
    });
    M->IsReplaying = false;
  });
  IsTraceTaken = false;
}

void spwave::rt::traceEvent(uint32_t Event, const void *Address,
                            uint64_t Bytes) {
  constexpr uint64_t BytesPerRecord = 16;
  int64_t Room = Current.Room;
  size_t Count = Current.Count;
  if (Room <= 0 || Count == Measurement::TraceLengths.back())
    return;
  Bytes = std::min(Bytes, BytesPerRecord * Room);
  Current.Records[Count] = {Event, static_cast<uint32_t>(Bytes),
                            reinterpret_cast<uintptr_t>(Address)};
  Current.Count = Count + 1;
  Current.Room = Room - 1 - static_cast<int64_t>(Bytes / BytesPerRecord);
  if (Current.Room <= 0)
    endTrace();
}

void spwave::rt::traceDeparture(spwave_thread &Thread) {
  if (Thread.tracing && !Current.isLive())
    endTrace();
}

/// The deepest frame of \p Site, unless that may be shared.
static std::optional<uint64_t> levelOf(const spwave_thread &Thread,
                                       const uint8_t *Site) {
  for (uint64_t Level = Thread.depth;
       Thread.depth < SPWAVE_MAX_FRAMES && Level--;)
    if (Thread.frames[Level].site == Site)
      return Level;
  return std::nullopt;
}

static void beginTrace(spwave_thread &Thread, uint8_t *Site) {
  std::atomic_ref(*Site).store(0, std::memory_order_relaxed);
  Measurement *M = measurement();
  std::optional<uint32_t> Number = M ? M->Known.numberOf(Site) : std::nullopt;
  std::optional<uint64_t> Level = levelOf(Thread, Site);
  if (!Number || !Level || !M->mayTrace() || isVisiting() ||
      M->States[*Number].Traces == Measurement::TraceLengths.size() ||
      IsTraceTaken.exchange(true))
    return;
  if (!Current.Records)
    visit([](Caller &) {
      reasonOfFailure([] {
        Current.Records = new TraceRecord[Measurement::TraceLengths.back()];
      });
    });
  if (!Current.Records) {
    IsTraceTaken = false;
    return;
  }
  Current = {&Thread,
             *Number,
             *Level,
             Thread.frames[*Level].entries,
             Current.Records,
             0,
             Measurement::TraceLengths[M->States[*Number].Traces++]};
  Thread.tracing = 1;
}

void spwave::rt::traceIteration(spwave_thread &Thread, uint8_t *Site) {
  traceDeparture(Thread);
  if (!Thread.tracing && std::atomic_ref(*Site).load(std::memory_order_relaxed))
    beginTrace(Thread, Site);
  if (Thread.tracing && Thread.frames[Current.Level].site == Site &&
      levelOf(Thread, Site) == Current.Level)
    traceEvent(TraceRecord::Iteration, nullptr, 0);
}
