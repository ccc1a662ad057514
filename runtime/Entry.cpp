//===- Entry.cpp - The entry points around a loop -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Execution.h"
#include "runtime/Process.h"
#include "runtime/Readable.h"
#include "runtime/os/Host.h"
#include <cstdio>
#include <utility>

using namespace spwave::rt;

namespace {
/// The contents of spwave_call::reserved.
struct CallState {
  LoopState *Loop = nullptr; ///< Null if the runtime takes no part in the call.
  spwave_loop *Descriptor = nullptr;
  Execution *Running = nullptr;
  Ticket Receipt = {};
  Nanoseconds Entered = 0, Decided = 0; ///< Zero without a report.
  unsigned TeamSize = 0; ///< Zero unless the executor has succeeded.
};
static_assert(sizeof(CallState) <= sizeof(spwave_call::reserved));

} // namespace

static CallState &stateOf(spwave_call *Call) {
  return *std::launder(reinterpret_cast<CallState *>(Call->reserved));
}

/// Returns null for a loop that this runtime cannot serve.
static LoopState *stateOf(spwave_loop *Loop) {
  if (!canThrow())
    return nullptr;
  Process &P = process();
  std::lock_guard Guard(P.Lock);
  if (Loop->info->abi_version > SPWAVE_ABI_VERSION) {
    if (std::atomic_ref(Loop->min_trips).exchange(UINT64_MAX) != UINT64_MAX)
      std::fprintf(
          stderr,
          "spwave: warning: a loop in %s runs serially: a newer SpWave "
          "compiled it (ABI %u) than this libspwave_rt is from (ABI %d). Link "
          "with that release's runtime, or recompile with this one's plugin\n",
          Loop->info->function, Loop->info->abi_version, SPWAVE_ABI_VERSION);
  } else if (!Loop->state) {
    Loop->state = &P.Loops.emplace_back(P, *Loop->info);
  }
  return static_cast<LoopState *>(Loop->state);
}

static Workspace borrowWorkspace() {
  std::lock_guard Guard(process().Lock);
  return process().Workspaces.borrow();
}

/// The time, if the report needs it.
static Nanoseconds stamp() { return process().Options.reports() ? now() : 0; }

int spwave_enter(spwave_loop *Loop, spwave_call *Args) {
  CallState &State = *new (Args->reserved) CallState;
  Visit Guest;
  SerialReason Reason = SerialReason::OutOfMemory;
  try {
    State.Loop = Guest.Nested ? nullptr : stateOf(Loop);
    if (!State.Loop)
      return 0;
    State.Descriptor = Loop;
    State.Entered = stamp();
    Call C = {*Loop->info, *Args};
    // A trap would be taken on the wrong thread, at the wrong iteration.
    Decision D = Guest.Environment.traps()
                     ? Decision{.Reason = SerialReason::TrapsEnabled}
                     : State.Loop->decide(C);
    State.Receipt = D.Receipt;
    if (D.Job.Plan) {
      State.Running = new Execution(C, std::move(D.Job), borrowWorkspace(),
                                    Guest.Environment, Guest.Errno);
      requestTeam(D.Receipt.Threads);
      State.Decided = stamp();
      return 1;
    }
    Reason = D.Reason;
  } catch (const GiveUp &Failure) {
    Reason = Failure.Reason;
  } catch (const std::bad_alloc &) {
    if (!State.Loop)
      return 0;
  }
  State.Loop->count(Reason);
  State.Decided = stamp();
  return 0;
}

spwave_worker *spwave_join(spwave_call *Args, int32_t Thread) {
  if (Thread != 0)
    blockSignalsOnWorker();
  return stateOf(Args).Running->join(Thread, currentTeamSize());
}

void spwave_commit(spwave_call *Args) {
  CallState &State = stateOf(Args);
  std::unique_ptr<Execution> Done(std::exchange(State.Running, nullptr));
  SerialReason Reason = Done->finish();
  bool Kept = Reason == SerialReason::None;
  Visit Guest;
  State.TeamSize = Kept ? Done->teamSize() : 0;
  State.Loop->count(Reason);
  // All that came before the original loop was then in vain.
  if (!Kept)
    State.Decided = stamp();
  Workspace Memory = Done->takeWorkspace();
  Done.reset();
  std::lock_guard Guard(process().Lock);
  process().Workspaces.giveBack(std::move(Memory));
}

void spwave_leave(spwave_call *Args) {
  CallState &State = stateOf(Args);
  if (!State.Loop)
    return;
  Visit Guest;
  try {
    Call C = {*State.Descriptor->info, *Args};
    const Settings &Options = process().Options;
    if (Options.reports())
      State.Loop->bill(C, State.Decided - State.Entered, now() - State.Decided,
                       /*Scheduled=*/State.TeamSize != 0);
    uint64_t MinTrips = State.Loop->finish(C, State.Receipt, State.TeamSize);
    // To be counted or checked, no call may bypass the runtime.
    if (!Options.reports() && !Options.CheckPromises)
      std::atomic_ref(State.Descriptor->min_trips)
          .store(MinTrips, std::memory_order_relaxed);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch)
    // Only a measurement is lost.
  }
}

/// Counts a call that does not get as far as spwave_enter.
static void countSerial(spwave_loop *Loop, const Visit &Guest,
                        SerialReason Reason) {
  try {
    if (LoopState *State = Guest.Nested ? nullptr : stateOf(Loop))
      State->count(Reason);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch)
    // Only a count is lost.
  }
}

int spwave_can_load(spwave_loop *Loop, const void *Address, uint64_t Bytes) {
  Visit Guest;
  auto Low = reinterpret_cast<uintptr_t>(Address);
  if (isReadable(Low, Low + Bytes))
    return 1;
  countSerial(Loop, Guest, SerialReason::Unreadable);
  return 0;
}

double spwave_begin_probe(spwave_call *Args) {
  static_assert(sizeof(FloatState) <= sizeof Args->reserved);
  auto *Before = new (Args->reserved) FloatState(FloatState::current());
  Before->withoutTraps().install();
  return 1 + 0x1p-30;
}

int spwave_end_probe(spwave_loop *Loop, spwave_call *Args, double Result) {
  std::launder(reinterpret_cast<FloatState *>(Args->reserved))->install();
  // A rounded square has lost this bit, whatever the rounding mode.
  if (Result != 0x1p-60)
    return 0;
  countSerial(Loop, Visit(), SerialReason::Fused);
  return 1;
}
