//===- Execution.cpp - One run of a schedule ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/executor/Execution.h"
#include "runtime/privatization/Cursors.h"
#include "runtime/validation/PageAliases.h"
#include <cerrno>

using namespace spwave::rt;

/// The iterations in one piece of a task. A tile is a piece of its own.
static constexpr uint32_t ShortestPiece = 1, LongestPiece = 8192;

Execution::Execution(const Call &C, Assignment TheJob, Workspace Memory,
                     const Caller &From)
    : C(C), Job(std::move(TheJob)), Plan(*Job.Plan), Memory(std::move(Memory)),
      Environment(From.Environment),
      Tasks(Plan,
            C.has(SPWAVE_TILED) ? Pace() : Pace(ShortestPiece, LongestPiece)),
      Tail(Plan.Tail.size() ? std::make_unique<Relay>(Plan) : nullptr),
      Workers(Plan.threads()), Scratch(C, *Job.Ranges, Plan.threads(),
                                       Job.MaxCopiedBytes, Job.TrackPages) {
  C.Args.segments = Job.Segments.get();
  if (C.has(SPWAVE_MAY_ROLL_BACK))
    Undo.emplace(C, *Job.Ranges);
  if (Undo && Undo->bytes() > Job.MaxCopiedBytes)
    throw GiveUp(SerialReason::TooWide);
  // Each thread has its own errno, and the runtime clears and restores it.
  if (Job.Ranges->touches(C, &errno, sizeof errno))
    throw GiveUp(SerialReason::TouchesErrno);
  if (hasLongIterations() && hasHandlers())
    throw GiveUp(SerialReason::LongIterations);
  requireTeam();
  checkSharing();
  allocate();
  if (!Plan.Owned.empty())
    findOwners();
  if (!C.has(SPWAVE_TILED))
    return;
  C.Args.tiles = Job.Tiles.data();
  C.Args.num_tiles = Job.Tiles.size();
  // This changes the program's memory, so nothing may fail after it.
  if (C.tiling().cursor_step)
    placeCursors(C.tiling(), *Job.Copies);
}

void Execution::findOwners() {
  std::vector<uint32_t> Arrays = C.writtenArrays();
  for (size_t Index = 0; Index < Plan.Owned.size(); ++Index) {
    uintptr_t Base = C.base(Arrays[Index % Arrays.size()]);
    Owned.push_back(
        {Base + Plan.Owned[Index].Low, Base + Plan.Owned[Index].High});
  }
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
  if (Used.mayRunHandler())
    throw GiveUp(SerialReason::MayFault);
  // Only the executor finds out where a histogram is.
  if (hasHistogram())
    Job.Copies->forbidAliases(Used.aliases());
  if (Job.Tallies)
    Job.Tallies->forbid(Used.aliases());
}

std::pair<uint64_t, uint64_t> Execution::rowsOf(uint32_t Band) const {
  size_t First = size_t{Band} * Plan.BandSize;
  return {Job.Tiles[First].begin, Job.Tiles[First + Plan.BandSize - 1].end};
}

void Execution::allocate() {
  auto Padded = [](size_t Bytes) {
    return (Bytes + FalseSharingBytes) & -FalseSharingBytes;
  };
  struct Table {
    void *&Address;
    uint64_t Entries, EntryBytes;
  };
  // A thread folds each of its bands before it begins the next.
  uint64_t RecordBytes =
      C.Info.record_bytes + (C.has(SPWAVE_TILED) ? C.Args.log_bytes : 0);
  size_t BandBytes = 0;
  for (uint32_t Band = 0;
       Band * Plan.BandSize < Job.Tiles.size() && Plan.BandSize; ++Band) {
    auto [Begin, End] = rowsOf(Band);
    BandBytes = std::max(BandBytes, Padded((End - Begin) * RecordBytes));
  }
  std::vector<Table> Tables = {
      Plan.BandSize ? Table{C.Args.records, Workers.size(), BandBytes}
                    : Table{C.Args.records, C.Args.trips, RecordBytes}};
  if (C.has(SPWAVE_TILED)) {
    Tables.push_back({C.Args.rows, C.Args.trips, C.tiling().row_bytes});
    Tables.push_back(
        {C.Args.partials, Job.Tiles.size(), C.tiling().partial_bytes});
  }
  size_t Total =
      FalseSharingBytes + Scratch.bytes() + (Undo ? Undo->bytes() : 0);
  for (const Table &T : Tables)
    Total += Padded(T.Entries * T.EntryBytes);

  std::byte *Next = Memory.reserve(Total);
  Next += -reinterpret_cast<uintptr_t>(Next) % FalseSharingBytes;
  for (const Table &T : Tables)
    T.Address = std::exchange(Next, Next + Padded(T.Entries * T.EntryBytes));
  for (uint32_t Number = 0; Number < Job.Tiles.size(); ++Number) {
    spwave_tile &Tile = Job.Tiles[Number];
    uint32_t Band = Plan.BandSize ? Number / Plan.BandSize : 0;
    uint64_t First = Plan.BandSize ? rowsOf(Band).first : 0;
    Tile.records = static_cast<std::byte *>(C.Args.records) +
                   Band % Workers.size() * BandBytes +
                   (Tile.begin - First) * RecordBytes;
  }
  for (spwave_worker &Worker : Workers) {
    Worker.Parent = this;
    Worker.Thread = &Worker - Workers.data();
  }
  Scratch.place(Next);
  if (Undo)
    Undo->save(Next + Scratch.bytes());
}

bool Execution::run(unsigned MaxThreads) noexcept {
  releaseSignals(/*All=*/hasLongIterations());
  auto Serve = [this](unsigned Thread) { serve(Workers[Thread]); };
  if (!IsInTail) {
    unsigned Granted =
        Tasks.run(Serve, MaxThreads,
                  hasHistogram() || Tail ? Sequel::Runtime : Sequel::Program);
    if (!std::exchange(Resumed, true))
      GrantedThreads = Granted;
    IsInTail = Tail && !Tasks.hasStopped();
  }
  if (IsInTail)
    Tail->run(Serve, MaxThreads, Sequel::Program);
  bool HasStopped = IsInTail ? Tail->hasStopped() : Tasks.hasStopped();
  // A handler may use elements that have been written ahead of an exit.
  if (HasStopped && runsAhead() && !RolledBack.exchange(true))
    Interrupted = true;
  return RolledBack || !HasStopped;
}

void Execution::serve(spwave_worker &Worker) {
  Scratch.fill(Worker.Thread);
  Environment.install();
  errno = 0;
  C.executor(Job.Segments ? SPWAVE_PACKED : SPWAVE_IN_PLACE)
      ->run(&C.Args, &Worker);
  orderStreamingStores();
  Worker.Raised |= FloatState::current().flags();
}

void Execution::keepOutcomeOf(const spwave_worker &Worker) {
  Raised |= Worker.Raised;
  LastErrno = std::max(LastErrno, Worker.LastErrno);
}

/// \p Worker has run no later band.
void Execution::fold(spwave_worker &Worker, uint32_t Band) {
  size_t First = size_t{Band} * Plan.BandSize, Next = First + Plan.BandSize;
  if (Job.Tallies && (First != Folded || !Job.Tallies->admits(C, First, Next)))
    return rollBack();
  auto [Begin, End] = rowsOf(Band);
  C.Info.fold(&C.Args, Job.Tiles[First].records, Begin, End);
  Folded = Next;
  Worker.Raised |= FloatState::current().flags();
  keepOutcomeOf(Worker);
}

const spwave_task *Execution::nextTask(spwave_worker &Worker) {
  if (IsInTail)
    return Tail->nextTask(Worker.Thread);
  // The tiles come one at a time.
  if (Worker.Tiles.begin != Worker.Tiles.end)
    Scratch.collect(Worker.Thread, *Worker.Tiles.begin);
  const spwave_task *Next =
      Tasks.nextTask(Worker.Thread, [&](uint32_t Band) { fold(Worker, Band); });
  if (C.has(SPWAVE_TILED))
    Worker.Tiles = Next ? *Next : spwave_task();
  return Next;
}

spwave_scratch *Execution::histogram(spwave_worker &Worker, uint64_t Tile,
                                     uint32_t Array) {
  // One thread alone can take turns with several copies.
  uint64_t Copy = C.tiling().cursor_step ? Tile / Job.TilesPerBand
                  : Plan.threads() == 1  ? Tile % Job.Copies->copies()
                                         : Worker.Thread;
  return &Job.Copies->window(Copy, Array);
}

void Execution::rollBack() {
  RolledBack = true;
  Tasks.stop();
  if (Tail)
    Tail->abandon();
}

static bool aliasEachOther(const RangeList &Addresses) {
  PageAliases Used;
  Used.addWrites(Addresses);
  return Used.collide();
}

/// Why the run must be undone, if it must.
SerialReason Execution::judge() const noexcept {
  if (Interrupted)
    return SerialReason::Interrupted;
  if (Job.Tallies)
    return RolledBack || (!Plan.BandSize &&
                          !Job.Tallies->admits(C, 0, Job.Tiles.size()))
               ? SerialReason::TallyRefused
               : SerialReason::None;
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

/// Runs what is left of the serial epilogue.
void Execution::handBack(Caller &To) {
  errno = LastErrno.first ? LastErrno.second : To.Errno;
  Environment.withFlags(Raised).install();
  if (C.Info.fold && !Plan.BandSize)
    C.Info.fold(&C.Args, C.Args.records, 0, C.Args.trips - 1);
  if (C.Info.resume)
    C.Info.resume(&C.Args);
  To = Caller();
}

SerialReason Execution::finish(Caller &To) {
  SerialReason Verdict = judge();
  if (Verdict == SerialReason::None) {
    if (hasHistogram())
      Job.Copies->merge();
    Scratch.copyOut();
    if (Job.Replayed)
      Job.Replayed->writeBack(C);
    for (const spwave_worker &Worker : Workers)
      keepOutcomeOf(Worker);
    handBack(To);
  } else if (Job.Tallies && Folded) {
    // A fold cannot be undone, but nothing else has been written.
    C.Args.trips = Job.Tiles[Folded - 1].end + 1;
    C.Args.num_tiles = Folded;
    handBack(To);
  } else if (Undo) {
    Undo->restore();
  }
  return Verdict;
}

const spwave_task *spwave_next_task(spwave_worker *Worker) {
  return Worker->Parent->nextTask(*Worker);
}

uint64_t spwave_next_part(spwave_worker *Worker) {
  return Worker->Parent->nextPart(*Worker);
}

const spwave_scratch *spwave_get_scratch(spwave_worker *Worker) {
  return Worker->Parent->scratch(*Worker);
}

const spwave_range *spwave_get_owned(spwave_worker *Worker) {
  return Worker->Parent->owned(*Worker);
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
