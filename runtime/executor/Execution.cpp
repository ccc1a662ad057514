//===- Execution.cpp - One run of a schedule ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/executor/Execution.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/privatization/Cursors.h"
#include "runtime/support/Limits.h"
#include "runtime/support/Unchecked.h"
#include "runtime/validation/PageAliases.h"
#include <cerrno>
#include <map>
#include <thread>

using namespace spwave::rt;

/// A few microseconds. A longer wait suggests that the other thread has no
/// core, and might use this one.
static constexpr unsigned SpinsBeforeYielding = 512;

/// The iterations in one piece of a task. A tile is a piece of its own.
static constexpr uint32_t ShortestPiece = 32, LongestPiece = 8192;

static void relaxProcessor() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

/// Finds the scratch arrays of \p C, and checks that they are clean.
static std::vector<spwave_scratch> findScratch(const Call &C,
                                               const Footprint &Ranges) {
  std::map<size_t, spwave_scratch> ByAccess;
  for (const Footprint::Array &A : Ranges.arrays()) {
    if (!A.Scratch)
      continue;
    spwave_scratch &S = ByAccess[*A.Scratch];
    if (A.Written.empty())
      continue;
    S = {nullptr, C.base(A.Id) + A.Written[0].Low,
         static_cast<uint64_t>(A.Written[0].size())};
    if (S.bytes > MaxWorkspaceBytes)
      throw GiveUp(SerialReason::OverLimit);
    if (!isReadable(S.original, S.original + S.bytes))
      throw GiveUp(SerialReason::Unreadable);
    const spwave_access &Info = C.accesses()[*A.Scratch];
    if (Info.role == SPWAVE_PRIVATE)
      continue;
    const auto *Bytes = reinterpret_cast<const char *>(S.original);
    // The first element is clean, and each of the others equals the one before.
    if (S.bytes % Info.granule ||
        !equalUnchecked(Bytes, &Info.clean, Info.granule) ||
        !equalUnchecked(Bytes, Bytes + Info.granule, S.bytes - Info.granule))
      throw GiveUp(SerialReason::ScratchInUse);
  }
  std::vector<spwave_scratch> Result;
  Result.reserve(ByAccess.size());
  for (const auto &[Access, S] : ByAccess)
    Result.push_back(S);
  return Result;
}

Execution::Execution(const Call &C, Assignment TheJob, Workspace Memory,
                     const Caller &From)
    : C(C), Job(std::move(TheJob)), Plan(*Job.Plan), Memory(std::move(Memory)),
      Environment(From.Environment), Everything{0, Plan.Size, 0, 0, 0},
      Counters(Plan.threads()), Workers(Plan.threads()) {
  assert(C.executor(Job.Executor) && "the loop has no such executor");
  if (C.has(SPWAVE_MAY_ROLL_BACK))
    Undo.emplace(C, *Job.Ranges);
  // Each thread has its own errno, and the runtime clears and restores it.
  if (Job.Ranges->touches(C, &errno, sizeof errno))
    throw GiveUp(SerialReason::TouchesErrno);
  if (hasLongIterations() && hasHandlers())
    throw GiveUp(SerialReason::LongIterations);
  requireTeam();
  checkSharing();
  allocate();
  if (!C.has(SPWAVE_TILED))
    return;
  C.Args.tiles = Job.Tiles.data();
  C.Args.num_tiles = Job.Tiles.size();
  // This changes the program's memory, so nothing may fail after it.
  if (C.tiling().cursor_step)
    placeCursors(C.tiling(), *Job.Copies);
}

void Execution::checkSharing() {
  PageAliases Used;
  Used.add(C, *Job.Ranges);
  Used.addWrites(Job.Filled);
  if (Used.collide())
    throw GiveUp(SerialReason::Aliased);
  // The loop runs ahead of its exit, into elements that may be another's.
  if (runsAhead() && (!isOnlyThread() || Used.writesShared()))
    throw GiveUp(SerialReason::NotAlone);
  if (hasFaultHandler() && Used.mayFault())
    throw GiveUp(SerialReason::MayFault);
  // Only the executor finds out where a histogram is.
  if (hasHistogram())
    Job.Copies->forbidAliases(Used.aliases());
}

void Execution::allocate() {
  auto Padded = [](size_t Bytes) {
    return (Bytes + FalseSharingBytes) & -FalseSharingBytes;
  };
  std::vector<spwave_scratch> Scratch = findScratch(C, *Job.Ranges);
  struct Table {
    void *&Address;
    uint64_t Entries, EntryBytes;
  };
  std::vector<Table> Tables = {
      {C.Args.records, C.Args.trips, C.Info.record_bytes}};
  if (C.has(SPWAVE_TILED)) {
    Tables.front().EntryBytes += C.Args.log_bytes;
    Tables.push_back({C.Args.rows, C.Args.trips, C.tiling().row_bytes});
    Tables.push_back(
        {C.Args.partials, Job.Tiles.size(), C.tiling().partial_bytes});
  }
  // A copy is aligned like its original, since the executor may rely on that.
  auto Skew = [](const spwave_scratch &S) {
    return S.original % FalseSharingBytes;
  };
  size_t Total = FalseSharingBytes + (Undo ? Undo->bytes() : 0);
  for (const Table &T : Tables)
    Total += Padded(T.Entries * T.EntryBytes);
  for (const spwave_scratch &S : Scratch)
    Total += Workers.size() * Padded(Skew(S) + S.bytes);

  std::byte *Next = Memory.reserve(Total);
  Next += -reinterpret_cast<uintptr_t>(Next) % FalseSharingBytes;
  for (const Table &T : Tables)
    T.Address = std::exchange(Next, Next + Padded(T.Entries * T.EntryBytes));
  for (spwave_worker &Worker : Workers) {
    Worker.Parent = this;
    Worker.Thread = &Worker - Workers.data();
    const std::vector<Schedule::Task> &Own = Plan.TasksByThread[Worker.Thread];
    Worker.Next = Own.data();
    Worker.End = Own.data() + Own.size();
    if (!C.has(SPWAVE_TILED))
      Worker.Pieces = Pace(ShortestPiece, LongestPiece);
    Worker.Scratch = Scratch;
    for (spwave_scratch &S : Worker.Scratch)
      S.copy = std::exchange(Next, Next + Padded(Skew(S) + S.bytes)) + Skew(S);
  }
  if (Undo)
    Undo->save(Next);
}

bool Execution::run(unsigned MaxThreads) noexcept {
  auto Work = [this](unsigned Thread, unsigned Size) { work(Thread, Size); };
  Stopping = false;
  unsigned Granted = onEachThread(std::cref(Work), MaxThreads);
  if (!std::exchange(Resumed, true))
    GrantedThreads = Granted;
  // A handler may use elements that have been written ahead of an exit.
  if (Stopping && runsAhead() && !RolledBack.exchange(true))
    Interrupted = true;
  return RolledBack || !Stopping;
}

void Execution::work(unsigned Thread, unsigned TeamSize) {
  if (Thread == 0 && hasLongIterations())
    releaseSignals();
  if (TeamSize >= Plan.threads() ||
      (Plan.Progress == Schedule::Stealing && !Resumed)) {
    if (Thread < Plan.threads()) {
      Workers[Thread].TakesTurns = false;
      serve(Workers[Thread]);
    }
    return;
  }
  if (Thread != 0)
    return;
  if (!Resumed) {
    for (spwave_worker &Worker : Workers)
      Worker.Finished = Worker.Thread != 0;
    Workers[0].Next = &Everything;
    Workers[0].End = &Everything + 1;
  }
  while (!Stopping && !std::ranges::all_of(Workers, &spwave_worker::Finished))
    for (spwave_worker &Worker : Workers) {
      Worker.TakesTurns = true;
      serve(Worker);
    }
}

void Execution::serve(spwave_worker &Worker) {
  if (Worker.Finished)
    return;
  if (!std::exchange(Worker.Started, true))
    for (const spwave_scratch &S : Worker.Scratch)
      copyUnchecked(S.copy, reinterpret_cast<void *>(S.original), S.bytes);
  Environment.install();
  errno = 0;
  C.executor(Job.Executor)->run(&C.Args, &Worker);
  orderStreamingStores();
  Raised |= FloatState::current().flags();
}

bool Execution::mustStop() {
  if (isInterrupted())
    Stopping = true;
  return Stopping;
}

/// Returns false if the executor must return instead.
bool Execution::await(spwave_worker &Worker, Schedule::Wait Wait) {
  if (Worker.Seen.Counter == Wait.Counter && Worker.Seen.Value >= Wait.Value)
    return true;
  const std::atomic<uint32_t> &Progress = Counters[Wait.Counter].Value;
  uint32_t Value = Progress.load(std::memory_order_acquire);
  for (uint64_t Spins = 0; Value < Wait.Value; ++Spins) {
    if (Worker.TakesTurns || (Spins >= SpinsBeforeYielding && mustStop()))
      return false;
    if (Spins < SpinsBeforeYielding)
      relaxProcessor();
    else
      std::this_thread::yield();
    Value = Progress.load(std::memory_order_acquire);
  }
  Worker.Seen = {Wait.Counter, Value};
  return true;
}

/// Signals the end of the thread's task, and returns its next.
const Schedule::Task *Execution::advance(spwave_worker &Worker) {
  if (Worker.Running) {
    std::atomic<uint32_t> &Progress = Counters[Worker.Running->Counter].Value;
    orderStreamingStores();
    // A plain store lets the thread go on while others hold the cache line.
    if (Plan.Progress == Schedule::SharedCounter)
      Progress.fetch_add(1, std::memory_order_release);
    else
      Progress.store(++Worker.Done, std::memory_order_release);
  }
  return Worker.Running = Worker.Next == Worker.End ? nullptr : Worker.Next++;
}

const Schedule::Task *Execution::steal(spwave_worker &Worker) {
  for (; Worker.Emptied < Plan.threads(); ++Worker.Emptied) {
    unsigned Owner = (Worker.Thread + Worker.Emptied) % Plan.threads();
    uint32_t Taken =
        Counters[Owner].Value.fetch_add(1, std::memory_order_relaxed);
    if (Taken < Plan.TasksByThread[Owner].size())
      return &Plan.TasksByThread[Owner][Taken];
  }
  return nullptr;
}

const spwave_task *Execution::nextTask(spwave_worker &Worker) {
  Schedule::Task &Rest = Worker.Rest;
  if (Rest.Begin == Rest.End && Rest.WaitBegin == Rest.WaitEnd) {
    const Schedule::Task *Task =
        Plan.Progress == Schedule::Stealing ? steal(Worker) : advance(Worker);
    Worker.Finished = !Task;
    if (!Task)
      return nullptr;
    Rest = *Task;
  }
  for (; Rest.WaitBegin < Rest.WaitEnd; ++Rest.WaitBegin)
    if (!await(Worker, Plan.Waits[Rest.WaitBegin]))
      return nullptr;
  uint32_t Size = std::min(Rest.End - Rest.Begin, Worker.Pieces.size());
  if (Worker.Pieces.isDue(Size) ? mustStop() : Stopping.load())
    return nullptr;
  const uint32_t *First = Plan.Order.get() + Rest.Begin;
  Rest.Begin += Size;
  Worker.Current = {First, First + Size};
  return &Worker.Current;
}

spwave_scratch *Execution::histogram(spwave_worker &Worker, uint64_t Tile,
                                     uint32_t Array) {
  // One thread alone can take turns with several copies.
  uint64_t Copy = C.tiling().cursor_step ? Tile / Job.TilesPerBand
                  : Plan.threads() == 1  ? Tile % Job.Copies->copies()
                                         : Worker.Thread;
  return &Job.Copies->window(Copy, Array);
}

void Execution::rollBack() { RolledBack = Stopping = true; }

static bool aliasEachOther(const RangeList &Addresses) {
  PageAliases Used;
  Used.addWrites(Addresses);
  return Used.collide();
}

/// Why the run must be undone, if it must.
SerialReason Execution::judge() const noexcept {
  if (Interrupted)
    return SerialReason::Interrupted;
  if (!Job.Copies)
    return RolledBack ? SerialReason::RolledBack : SerialReason::None;
  const Histograms &Copies = *Job.Copies;
  return reasonOfFailure([&] {
    if (RolledBack)
      throw GiveUp(Copies.metAlias() ? SerialReason::Aliased
                                     : SerialReason::HistogramRefused);
    // Threads would race to merge a bin that has two addresses.
    if (hasHistogram() && aliasEachOther(Copies.covered()) &&
        aliasEachOther(Copies.changed()))
      throw GiveUp(SerialReason::Aliased);
  });
}

SerialReason Execution::finish(Caller &To) {
  SerialReason Verdict = judge();
  bool Kept = Verdict == SerialReason::None;
  if (!Kept && Undo)
    Undo->restore();
  if (Kept && hasHistogram())
    Job.Copies->merge();
  if (!Kept)
    return Verdict;

  auto [Setter, Value] =
      std::ranges::max_element(Workers, {}, &spwave_worker::LastErrno)
          ->LastErrno;
  errno = To.Errno;
  if (Setter)
    errno = Value;
  Environment.withFlags(Raised).install();
  if (C.Info.resume)
    C.Info.resume(&C.Args);
  To = Caller();
  return SerialReason::None;
}

const spwave_task *spwave_next_task(spwave_worker *Worker) {
  return Worker->Parent->nextTask(*Worker);
}

const spwave_scratch *spwave_get_scratch(spwave_worker *Worker) {
  return Worker->Scratch.data();
}

spwave_scratch *spwave_get_histogram(spwave_worker *Worker, uint64_t Tile,
                                     uint32_t Array) {
  return Worker->Parent->histogram(*Worker, Tile, Array);
}

void spwave_note_errno(spwave_worker *Worker, uint64_t Iteration) {
  if (int Value = std::exchange(errno, 0);
      Iteration + 1 >= Worker->LastErrno.first)
    Worker->LastErrno = {Iteration + 1, Value};
}

void spwave_roll_back(spwave_worker *Worker) { Worker->Parent->rollBack(); }
