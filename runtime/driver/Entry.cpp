//===- Entry.cpp - The functions that surround a loop ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Modules.h"
#include "runtime/driver/Process.h"
#include "runtime/measuring/Measurement.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include <cstdio>
#include <utility>

using namespace spwave::rt;

namespace {
/// The contents of spwave_call::reserved.
struct CallState {
  LoopDriver *Loop = nullptr; ///< Null if the runtime takes no part.
  spwave_loop *Descriptor = nullptr;
  Execution *Running = nullptr;
  Ticket Receipt = {};
  DeviceTicket Offer = {};
  Nanoseconds Entered = 0; ///< Zero without a report.
  Nanoseconds Decided = 0; ///< When the executor or the original loop began.
  unsigned TeamSize = 0;   ///< Zero unless the executor has succeeded.
  bool IsForComparison = false;
  LoopTotals Before = {}; ///< The thread's, as the call began.
};
static_assert(sizeof(CallState) <= sizeof(spwave_call::reserved));
} // namespace

static constinit thread_local LoopTotals ThreadTotals;

static CallState &stateOf(spwave_call *Call) {
  return *std::launder(reinterpret_cast<CallState *>(Call->reserved));
}

/// Keeps \p Loop from coming to the runtime. Returns whether it still did.
static bool dismiss(spwave_loop *Loop) {
  return std::atomic_ref(Loop->min_trips).exchange(UINT64_MAX) != UINT64_MAX;
}

/// Returns null for a loop that this runtime cannot serve.
static LoopDriver *driverOf(spwave_loop *Loop) {
  if (!canThrow())
    return nullptr;
  Process &P = process();
  if (Loop->info->abi_version != SPWAVE_ABI_VERSION) {
    if (dismiss(Loop))
      std::fprintf(
          stderr,
          "spwave: warning: a loop in %s runs serially: another version of "
          "SpWave compiled it (ABI %u) than this libspwave_rt is from (ABI "
          "%d). Recompile it with this one's plugin\n",
          Loop->info->function, Loop->info->abi_version, SPWAVE_ABI_VERSION);
    return nullptr;
  }
  std::atomic_ref Driver(Loop->state);
  if (!Driver.load()) {
    std::lock_guard Guard(P.Lock);
    auto *Make = Loop->info->flags & SPWAVE_TILED ? makeTiledDriver
                                                  : makeWavefrontDriver;
    if (!Driver.load()) {
      LoopDriver &New = *P.Loops.emplace_back(Make(P, *Loop->info));
      Driver = &New;
      addToModule(New, Loop->info->module);
    }
  }
  return static_cast<LoopDriver *>(Driver.load());
}

/// Counts a call in the report. \p Reason is None if it is scheduled.
static void countCall(LoopDriver &Loop, SerialReason Reason) {
  if (Reason == SerialReason::Unreadable && process().Options.reports() &&
      !canProbe())
    Reason = SerialReason::ProbeRefused;
  if (isObstacle(Reason))
    noteObstacle();
  Loop.withStats([&](LoopStats &S) { S.count(Reason); });
}

/// The time, if the report needs it.
static Nanoseconds stamp() { return process().Options.reports() ? now() : 0; }

static Execution *prepare(const Call &C, Assignment Job, const Caller &From) {
  Process &P = process();
  std::unique_lock Held(P.Lock);
  // No two calls that are under way have one address.
  P.Executions.erase(&C.Args);
  Workspace Memory = P.Workspaces.borrow();
  std::unique_ptr<Execution> &Place = P.Executions[&C.Args];
  Held.unlock();
  Place =
      std::make_unique<Execution>(C, std::move(Job), std::move(Memory), From);
  return Place.get();
}

/// A loop that gains from its first call might never run serially. A measured
/// run has it do so once, to know its speed-up.
static bool runsForComparison(LoopDriver &Loop, const Call &C) {
  Measurement *M = measurement();
  bool Wanted = false;
  if (M && process().Options.Schedule.Kind == Mode::Auto)
    Loop.withStats([&](LoopStats &S) {
      std::optional<Nanoseconds> Time = S.Times.uncomparedTime(C.size());
      Wanted =
          Time && M->affordComparison(*Time * (std::max(S.Threads, 1U) - 1));
    });
  return Wanted;
}

/// Returns whether a device has run the call.
static bool runsOnDevice(CallState &State, const Call &C, Caller &From) {
  if (DeviceDriver *Driver = State.Loop->device())
    State.Offer = Driver->offer(C, From);
  return State.Offer.Ran;
}

/// Has a device run a call, leaves it with an execution, or counts it as
/// serial.
static void begin(spwave_loop *Loop, spwave_call *Args, Caller &From) {
  CallState &State = stateOf(Args);
  Decision D;
  SerialReason Failure = reasonOfFailure([&] {
    State.Loop = driverOf(Loop);
    if (!State.Loop)
      return;
    beginLoop();
    forgetUnloaded(process());
    State.Descriptor = Loop;
    State.Entered = stamp();
    State.Before = ThreadTotals;
    Call C = {*Loop->info, *Args};
    State.IsForComparison = runsForComparison(*State.Loop, C);
    // A trap would be taken on the wrong thread, at the wrong iteration.
    if (From.Environment.traps())
      D.Reason = SerialReason::TrapsEnabled;
    else if (State.IsForComparison)
      D.Reason = SerialReason::Remeasuring;
    else if (!runsOnDevice(State, C, From))
      D = State.Loop->decide(C);
    State.Receipt = D.Receipt;
    if (D.Job.Plan)
      State.Running = prepare(C, std::move(D.Job), From);
  });
  if (!State.Loop)
    return;
  if (State.Running)
    State.Decided = stamp();
  else
    countCall(*State.Loop, Failure == SerialReason::None ? D.Reason : Failure);
  if (State.Offer.Ran) {
    State.Decided = State.Entered;
    State.TeamSize = 1;
  }
}

/// Runs the executor until it is done or interrupted.
static void proceed(spwave_call *Args, Caller &From) {
  CallState &State = stateOf(Args);
  if (!State.Running || !State.Running->run(State.Receipt.Threads))
    return;
  Execution &Done = *std::exchange(State.Running, nullptr);
  SerialReason Reason = Done.finish(From);
  bool Kept = Reason == SerialReason::None;
  State.TeamSize = Kept ? Done.teamSize() : 0;
  countCall(*State.Loop, Reason);
  std::unique_ptr<Execution> Last;
  Process &P = process();
  std::lock_guard Guard(P.Lock);
  P.Workspaces.giveBack(Done.takeWorkspace());
  Last = std::move(P.Executions.extract(Args).mapped());
}

static bool isSkipped(spwave_loop &Loop, spwave_call &Args) {
  if (Loop.info->abi_version != SPWAVE_ABI_VERSION)
    return false;
  auto *Driver = static_cast<LoopDriver *>(std::atomic_ref(Loop.state).load());
  return Driver && Driver->skips({*Loop.info, Args});
}

int spwave_enter(spwave_loop *Loop, spwave_call *Args) {
  CallState &State = *new (Args->reserved) CallState;
  if (isTracing() || isSkipped(*Loop, *Args))
    return 0;
  if (visit([&](Caller &From) {
        begin(Loop, Args, From);
        proceed(Args, From);
      }) == Admission::Never)
    dismiss(Loop);
  // Handlers run between two visits.
  while (State.Running)
    revisit([&](Caller &From) { proceed(Args, From); });
  // All that came before the original loop was overhead.
  if (State.Loop && !State.TeamSize)
    State.Decided = now();
  return State.TeamSize != 0;
}

static void learnFrom(spwave_call *Args, Nanoseconds End) {
  CallState &State = stateOf(Args);
  spwave_loop &Descriptor = *State.Descriptor;
  LoopDriver &Loop = *State.Loop;
  Call C = {*Descriptor.info, *Args};
  if (!State.Receipt.Threads)
    State.Receipt.Start = State.Decided;
  if (DeviceDriver *Driver = Loop.device())
    Driver->finish(C, State.Offer, End, State.Receipt.Calls);
  if (!State.IsForComparison && !State.Offer.Ran)
    Loop.finish(C, State.Receipt, End, State.TeamSize);

  // To be counted or checked, no call may bypass the runtime unseen.
  const Settings &Options = process().Options;
  if (!Options.reports() && !Options.CheckPromises)
    std::atomic_ref(Descriptor.min_trips)
        .store(Loop.isAlwaysSerial() ? UINT64_MAX : Loop.minSize(),
               std::memory_order_relaxed);
  Loop.withStats([&](LoopStats &S) {
    Nanoseconds Saved = S.addCall(
        C.size(), State.Decided - State.Entered, End - State.Decided,
        /*Scheduled=*/State.TeamSize != 0, ThreadTotals - State.Before);
    ThreadTotals = {State.Before.Time + End - State.Entered,
                    ThreadTotals.Saved + Saved};
    if (C.size() >= Loop.minSize() || Options.CheckPromises)
      return;
    S.addShortCall(End - State.Decided, now());
    if (!Descriptor.countdown)
      Descriptor.countdown = &S.Short.Countdown;
    std::atomic_ref(Descriptor.short_trips) = Loop.minSize();
  });
}

void spwave_leave(spwave_call *Args) {
  if (!stateOf(Args).Loop)
    return;
  Nanoseconds End = now();
  // With no memory, only a measurement is lost.
  revisit([&](Caller &) {
    reasonOfFailure([&] { learnFrom(Args, End); });
    endLoop();
  });
}

int spwave_can_load(spwave_loop *Loop, const void *Address, uint64_t Bytes) {
  auto Low = reinterpret_cast<uintptr_t>(Address);
  bool Readable = false;
  if (visit([&](Caller &) {
        Readable = isReadable(Low, Low + Bytes);
        if (!Readable)
          reasonOfFailure([&] {
            if (LoopDriver *Driver = driverOf(Loop))
              countCall(*Driver, SerialReason::Unreadable);
          });
      }) == Admission::Never)
    dismiss(Loop);
  return Readable;
}
