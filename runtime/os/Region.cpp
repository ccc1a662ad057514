//===- Region.cpp - One parallel region -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Region.h"
#include "runtime/os/Environment.h"
#include "runtime/os/Threads.h"
#include "runtime/os/Workers.h"
#include <thread>
#include <unistd.h>
#include <utility>

using namespace spwave::rt;

/// The kernel's own work seldom takes a core for longer.
static constexpr Nanoseconds Interruption = 100 * Microsecond;

static constinit thread_local Region *CurrentRegion = nullptr;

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

unsigned Region::finish() const {
  if (FirstError)
    std::rethrow_exception(FirstError);
  return Threads;
}

void Region::enter(int32_t * /*GlobalThread*/, int32_t *Thread, void *Self) {
  auto &R = *static_cast<Region *>(Self);
  unsigned TeamSize = R.Library->TeamSize(&Libomp::Here);
  Region *Outer = std::exchange(CurrentRegion, &R);
  if (*Thread == 0) {
    R.Threads = TeamSize;
    R.lead();
  } else {
    R.follow(*Thread, TeamSize);
  }
  CurrentRegion = Outer;
}

void Region::lead() {
  runPart(0, Threads);
  auto IsOver = [&] {
    return Finished.load(std::memory_order_acquire) + 1 == Threads;
  };
  if (IsOver())
    return;
  Joining = true;
  for (Waiter Join; !IsOver();)
    Join.pause();
  if (!Crowded)
    Team->Signal.add(std::max<Nanoseconds>(now() - LastEnd, 0));
}

void Region::follow(unsigned Thread, unsigned TeamSize) {
  Nanoseconds Begin = now();
  static constexpr sigset_t NoSignals = {};
  WorkerScope Masks(Shared ? Shared->Signals.before() : NoSignals, Processors);
  Teammate &Own = thisTeammate();
  Own.Team.store(Team, std::memory_order_relaxed);
  Own.Number.store(Thread, std::memory_order_relaxed);
  Own.Begun.store(Serial, std::memory_order_relaxed);
  // The kernel tends to wake a thread where its waker runs.
  if (Processors && sched_getcpu() == CallersProcessor && !Own.LentAt &&
      Wanted <= Processors->count())
    moveAway(Own, CallersProcessor);
  CurrentVisit = {Shared, /*IsCaller=*/false};
  runPart(Thread, TeamSize);
  CurrentVisit = {};
  Own.Ended.store(Serial, std::memory_order_relaxed);
  if (Thread + 1 == TeamSize)
    LastBegin.store(Begin, std::memory_order_relaxed);
  LastEnd.store(now(), std::memory_order_relaxed);
  Finished.fetch_add(1, std::memory_order_release);
}

void Region::fork(const Libomp &TheLibrary, TeamOfThread &TheTeam,
                  unsigned MaxThreads) {
  Library = &TheLibrary;
  Team = &TheTeam;
  Wanted = MaxThreads;
  Serial = ++Team->Serial;
  if (Shared && !Library->ProcBind())
    Processors = &Shared->processors();
  unsigned Cores = Processors ? Processors->count() : Library->NumProcs();
  Crowded = Wanted > std::min(Team->Size, Cores);
  CallersProcessor = sched_getcpu();
  WakePatience = Interruption + 2 * Team->Wake.typical(Machine().Wake);
  Start = now();
  if (Team->WasLoop)
    Team->AfterLoops.noteGap(Start - Team->Ended,
                             Team->Wake.typical(Machine().Wake));

  // The setting is the calling thread's, and the program gets its own back.
  bool Spins = Next == Sequel::Runtime || Team->AfterLoops.spins();
  int Milliseconds = Spins ? SpinPolicy::SpinTime / Millisecond : 0;
  int Usual = Library->GetBlockTime();
  bool Shortens = Milliseconds < Usual && !isWaitingSpecified();
  if (Shortens)
    Library->SetBlockTime(Milliseconds);
  if (std::cmp_less(Wanted, Library->MaxThreads()))
    Library->PushTeamSize(&Libomp::Here, Library->GlobalThread(&Libomp::Here),
                          static_cast<int32_t>(Wanted));
  orderStreamingStores();
  Library->Fork(&Libomp::Here, 1, enter, this);
  if (Shortens)
    Library->SetBlockTime(Usual);
  learn(Shortens ? Spins : Usual != 0);
}

void Region::learn(bool Spins) {
  bool WereAwake = Team->spinningAt(Start);
  if (LastBegin > Start && !Crowded)
    (WereAwake ? Team->Fork : Team->Wake).add(LastBegin - Start);
  if (LostCores) {
    forEachTeammate([&](Teammate &Worker) {
      if (Worker.Team == Team && Worker.LentAt)
        moveAway(Worker, Worker.LentProcessor);
    });
    Team->Cores.noteLosses(LostCores, Threads,
                           countFreeCores(Spins ? Threads : 1), now());
  }
  Team->Ended = now();
  Team->WasLoop = Next == Sequel::Program;
  Team->Spinning = Spins ? Threads - 1 : 0;
}

void Region::moveAway(Teammate &Worker, int Processor) const {
  Worker.LentAt = 0;
  if (!Worker.IsReserved)
    return;
  int Errno = errno;
  Processors->without(Processor).install(Worker.Id);
  Processors->install(Worker.Id);
  errno = Errno;
}

void Region::returnLentCore() {
  Teammate &Own = thisTeammate();
  Nanoseconds Since = Own.LentAt.load(std::memory_order_relaxed);
  Region *R = CurrentRegion;
  if (Since && R && now() - Since > 2 * Interruption && !R->Joining &&
      R->LostCores < CoreShare::TellingLosses)
    R->moveAway(Own, Own.LentProcessor);
}

void Region::helpStragglers(Nanoseconds Waited) {
  if (Helping.exchange(true))
    return;
  int Errno = errno;
  pid_t Self = gettid();
  // Some kernels count processor time only by ticks.
  bool CanTell = isRunning(Self);
  unsigned Known = 1;
  forEachTeammate([&](Teammate &Worker) {
    if (!CanTell || Worker.Team != Team || Worker.Number >= Wanted)
      return;
    ++Known;
    if (Worker.Id == Self || Worker.Ended == Serial || Worker.LentAt ||
        (Worker.Begun == Serial ? Waited < Interruption
                                : now() - Start < WakePatience) ||
        isRunning(Worker.Id))
      return;
    ++LostCores;
    Crowded = true;
    if (!Processors || !Worker.IsReserved)
      return;
    Worker.LentProcessor = sched_getcpu();
    Worker.LentAt = now();
    CpuMask::only(Worker.LentProcessor).install(Worker.Id);
  });
  if (Known < Wanted) {
    Crowded = true;
  } else if (!Crowded && Self != Team->Leader && Waited >= Interruption &&
             !isRunning(Team->Leader)) {
    // The program's own thread is not the runtime's to move.
    ++LostCores;
    Crowded = true;
  }
  errno = Errno;
  Helping = false;
}

static void relaxProcessor() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

bool Waiter::pause() {
  constexpr uint64_t SpinsPerClock = 32, SpinsPerLook = 8192;
  relaxProcessor();
  if (++Spins % SpinsPerClock != 0)
    return false;
  Region *R = CurrentRegion;
  if (!R)
    return true;
  Nanoseconds Time = now();
  if (Spins == SpinsPerClock)
    Since = Time;
  Nanoseconds Waited = Time - Since;
  if (Waited >= Looked + Interruption + Looked / 2 || Spins == SpinsPerLook)
    R->helpStragglers(Looked = Waited);
  // To yield to another process would cost a time slice too.
  if (R->Crowded || Waited > 10 * Interruption)
    std::this_thread::yield();
  return R->Crowded || Waited > 4 * Microsecond;
}
