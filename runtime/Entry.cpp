//===- Entry.cpp - The entry points around a loop -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the runtime invisible to the program: no exception, errno value or
/// floating-point flag of its own gets out. Its state is created on first use
/// and never destroyed, so loops may run before and after main.
///
//===----------------------------------------------------------------------===//

#include "runtime/Execution.h"
#include "runtime/Headroom.h"
#include "runtime/LoopState.h"
#include "runtime/Readable.h"
#include "runtime/Team.h"
#include <cerrno>
#include <cstdio>
#include <deque>
#include <pthread.h>
#include <unistd.h>
#include <utility>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

using namespace spwave::rt;

static bool trapsAreEnabled() {
#ifdef __x86_64__
  // fegetexcept asks only the x87 unit.
  if (_MM_GET_EXCEPTION_MASK() != _MM_MASK_MASK)
    return true;
#endif
  return fegetexcept() > 0;
}

namespace {
struct Process : Context {
  Process() : Context{Settings::fromEnvironment(), {}, {}, {}} {
    if (Options.Schedule.Kind == Mode::Auto)
      limitTeamsToCores();
  }
  std::deque<LoopState> Loops;
};

/// The contents of spwave_call::reserved.
struct CallState {
  LoopState *Loop = nullptr; ///< Null if the runtime takes no part in the call.
  spwave_loop *Descriptor = nullptr;
  Execution *Running = nullptr;
  Ticket Receipt = {};
  unsigned TeamSize = 0; ///< Zero unless the executor has succeeded.
};
static_assert(sizeof(CallState) <= sizeof(spwave_call::reserved));

/// Marks the thread as inside the runtime, and restores the program's errno and
/// floating-point environment on the way out.
class Visit {
public:
  Visit() : Nested(std::exchange(Inside, true)) {
    std::feholdexcept(&Environment);
  }
  ~Visit() {
    std::fesetenv(&Environment);
    errno = Errno;
    Inside = Nested;
  }

  int Errno = errno;
  /// The runtime was interrupted, by a signal or by a hook in malloc.
  bool Nested;
  bool Traps = trapsAreEnabled();
  std::fenv_t Environment;

private:
  /// This model has all the library's thread-local storage allocated with the
  /// thread. After dlopen it would be on first use, and a failure would abort.
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool Inside =
      false;
};
} // namespace

/// The C++ library allocates a reserve for exceptions as it is loaded. If there
/// has been no memory since then, not even std::bad_alloc can be thrown.
static bool canThrow() {
  constexpr size_t ReserveBytes = size_t{80} << 10;
  static constinit std::atomic<bool> Known = false;
  if (Known.load(std::memory_order_relaxed))
    return true;
  if (!canAllocate(ReserveBytes))
    return false;
  Known.store(true, std::memory_order_relaxed);
  return true;
}

static Process &process() {
  static Process *const Instance = [] {
    auto *New = new Process;
    // A forked child must not inherit the lock from a thread that it lacks.
    pthread_atfork([] { process().Lock.lock(); },
                   [] { process().Lock.unlock(); },
                   [] {
                     process().Lock.unlock();
                     forgetTeam();
                   });
    return New;
  }();
  return *Instance;
}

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
      std::fprintf(stderr,
                   "spwave: warning: a loop in %s needs a newer libspwave_rt "
                   "and runs serially\n",
                   Loop->info->function);
  } else if (!Loop->state) {
    Loop->state = &P.Loops.emplace_back(P, *Loop->info);
  }
  return static_cast<LoopState *>(Loop->state);
}

static Workspace borrowWorkspace() {
  std::lock_guard Guard(process().Lock);
  return process().Workspaces.borrow();
}

int spwave_enter(spwave_loop *Loop, spwave_call *Args) {
  CallState &State = *new (Args->reserved) CallState;
  Visit Guest;
  SerialReason Reason = SerialReason::OutOfMemory;
  try {
    State.Loop = Guest.Nested ? nullptr : stateOf(Loop);
    if (!State.Loop)
      return 0;
    State.Descriptor = Loop;
    Call C = {*Loop->info, *Args};
    // A trap would be taken on the wrong thread, at the wrong iteration.
    Decision D = Guest.Traps ? Decision{.Reason = SerialReason::TrapsEnabled}
                             : State.Loop->decide(C);
    State.Receipt = D.Receipt;
    if (D.Job.Plan) {
      State.Running = new Execution(C, std::move(D.Job), borrowWorkspace(),
                                    Guest.Environment, Guest.Errno);
      requestTeam(D.Receipt.Threads);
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
  bool Kept = Done->finish();
  Visit Guest;
  Call C = {*State.Descriptor->info, *Args};
  State.TeamSize = Kept ? Done->teamSize() : 0;
  State.Loop->count(Kept ? SerialReason::None
                    : C.has(SPWAVE_TILED) && C.tiling().num_bins
                        ? SerialReason::BinsRefused
                        : SerialReason::Abandoned);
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
    uint64_t MinTrips = State.Loop->finish({*State.Descriptor->info, *Args},
                                           State.Receipt, State.TeamSize);
    // A report counts every call, so none may bypass the runtime.
    if (process().Options.ReportPath.empty())
      std::atomic_ref(State.Descriptor->min_trips)
          .store(MinTrips, std::memory_order_relaxed);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch)
    // Only a measurement is lost.
  }
}

int spwave_can_load(spwave_loop *Loop, const void *Address, uint64_t Bytes) {
  Visit Guest;
  auto Low = reinterpret_cast<uintptr_t>(Address);
  if (isReadable(Low, Low + Bytes))
    return 1;
  try {
    if (LoopState *State = Guest.Nested ? nullptr : stateOf(Loop))
      State->count(SerialReason::Unreadable);
  } catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch)
    // Only a count is lost.
  }
  return 0;
}

/// The process that loaded the runtime. Its children leave the report to it.
static const pid_t Reporter = getpid();

static bool tryToReport() {
  try {
    Process &P = process();
    if (P.Options.ReportPath.empty())
      return true;
    std::vector<LoopReport> Loops;
    std::lock_guard Guard(P.Lock);
    Loops.reserve(P.Loops.size());
    for (const LoopState &Loop : P.Loops)
      Loops.push_back(Loop.report());
    writeReport(P.Options.ReportPath, Loops);
    return true;
  } catch (const std::bad_alloc &) {
    return false;
  }
}

/// Runs after the exit handlers and destructors of everything that links to the
/// runtime.
[[gnu::destructor]] static void reportAtExit() {
  Visit Guest;
  if (getpid() != Reporter || Guest.Nested || (canThrow() && tryToReport()))
    return;
  if (const char *Path = secure_getenv("SPWAVE_REPORT"); Path && *Path)
    std::fputs("spwave: warning: no memory to write SPWAVE_REPORT\n", stderr);
}
