//===- Tape.cpp - A copy of what a loop reads -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/packing/Tape.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include "runtime/support/SerialReason.h"
#include <cstring>
#include <numeric>
#include <unistd.h>

using namespace spwave::rt;

/// A segment ends after so many bytes, or about so much work.
static constexpr ptrdiff_t SegmentBytes = ptrdiff_t{16} * 1024;
static constexpr uint64_t SegmentWork = 65536;

namespace {
/// Fills one thread's part of a tape.
class Writer {
public:
  Writer(const Call &C, char *Begin, const char *Limit)
      : C(C), Packing(*C.executor(SPWAVE_PACKED)->packing), Next(Begin),
        Limit(Limit) {}

  /// Adds the segments of a task. One may end after \p Length iterations.
  void write(std::span<const uint32_t> Order, size_t Length,
             std::vector<spwave_range> &To);

  /// Gives back the pages that it has not reached.
  void trim() const {
    uintptr_t Page = getpagesize();
    uintptr_t Low = (reinterpret_cast<uintptr_t>(Next) + Page - 1) & -Page;
    if (uintptr_t High = reinterpret_cast<uintptr_t>(Limit) & -Page; Low < High)
      madvise(reinterpret_cast<void *>(Low), High - Low, MADV_DONTNEED);
  }

private:
  bool tryEntry(std::span<const uint32_t> Iterations, unsigned Form);
  bool tryEntry(std::span<const uint32_t> Iterations) {
    unsigned Form = Iterations.size() > 1 ? SPWAVE_IN_LANES : 0;
    return tryEntry(Iterations, Form | SPWAVE_NARROW) ||
           tryEntry(Iterations, Form);
  }

  const Call &C;
  const spwave_packing &Packing;
  char *Next;
  const char *Limit;
};
} // namespace

inline bool Writer::tryEntry(std::span<const uint32_t> Iterations,
                             unsigned Form) {
  if (!Packing.pack[Form] ||
      Limit - Next < std::ssize(std::as_bytes(Iterations)))
    return false;
  char *Place = Next;
  for (uint32_t Number : Iterations) {
    Number %= MaxPackedTrips;
    Number |= Place == Next ? Form << SPWAVE_FORM_SHIFT : 0;
    std::memcpy(Place, &Number, sizeof Number);
    Place += sizeof Number;
  }
  char *End = Packing.pack[Form](&C.Args, Next, Limit);
  Next = End ? End : Next;
  return End;
}

void Writer::write(std::span<const uint32_t> Order, size_t Length,
                   std::vector<spwave_range> &To) {
  while (!Order.empty()) {
    checkInterrupt();
    char *Start = Next;
    size_t Rest = Order.size() - std::min(Length, Order.size());
    while (Order.size() > Rest && Next - Start < SegmentBytes) {
      bool InLanes = (Order[0] & LaneSchedule::Leader) &&
                     tryEntry(Order.first(SPWAVE_LANES));
      if (!InLanes && !tryEntry(Order.first(1)))
        throw GiveUp(SerialReason::OverLimit);
      Order = Order.subspan(InLanes ? SPWAVE_LANES : 1);
    }
    To.push_back({reinterpret_cast<uintptr_t>(Start),
                  reinterpret_cast<uintptr_t>(Next)});
  }
}

static uint64_t totalWork(const LaneSchedule &Lanes) {
  return std::reduce(Lanes.WorkByThread.begin(), Lanes.WorkByThread.end(),
                     uint64_t{1});
}

BlankTape::BlankTape(const LaneSchedule &Lanes, size_t SourceBytes) {
  // Each thread gets room in proportion to its work, and a little more.
  double BytesPerWork = static_cast<double>(mostBytes(SourceBytes)) /
                        static_cast<double>(totalWork(Lanes));
  for (uint64_t Own : Lanes.WorkByThread)
    Bounds.push_back(
        Bounds.back() + SegmentBytes +
        static_cast<size_t>(BytesPerWork * static_cast<double>(Own)));
  // The faults of small pages would take longer than the copying.
  Pages = mapPages(Bounds.back(), Bounds.back(), MADV_HUGEPAGE);
}

void BlankTape::populate() {
  if (Bounds.size() > 2 && !hasUniformMemory())
    return;
  // Narrow indices leave the end of a part unused. And madvise would keep the
  // program from mapping anything until it is done.
  for (size_t Part = 1; Part < Bounds.size(); ++Part)
    for (size_t Place = Bounds[Part - 1];
         Place < (Bounds[Part - 1] + 3 * Bounds[Part]) / 4;
         Place += MinPageBytes) {
      checkInterrupt();
      Pages.get()[Place] = {};
    }
}

Tape::Tape(const Call &C, const LaneSchedule &Lanes, BlankTape Room)
    : Pages(std::move(Room.Pages)), Plan(Lanes.Plan.withRoomFor(0)) {
  const std::vector<size_t> &Bounds = Room.Bounds;
  auto *Start = reinterpret_cast<char *>(Pages.get());
  size_t Length = 1 + SegmentWork * Lanes.Plan.Size / totalWork(Lanes);
  std::vector<std::vector<spwave_range>> ByThread(Plan.threads());
  auto Fill = [&](unsigned First, unsigned TeamSize) {
    for (unsigned Thread = First; Thread < Plan.threads(); Thread += TeamSize) {
      Writer Part(C, Start + Bounds[Thread], Start + Bounds[Thread + 1]);
      std::vector<spwave_range> Own;
      for (Schedule::Task &T : Plan.TasksByThread[Thread]) {
        std::span Order(Lanes.Plan.Order.get() + T.Begin, T.End - T.Begin);
        T.Begin = Own.size();
        Part.write(Order, Length, Own);
        T.End = Own.size();
      }
      Part.trim();
      ByThread[Thread] = std::move(Own);
    }
  };
  onEachThread(Fill, Plan.threads());

  for (unsigned Thread = 0; Thread < Plan.threads(); ++Thread) {
    for (Schedule::Task &T : Plan.TasksByThread[Thread]) {
      T.Begin += Segments.size();
      T.End += Segments.size();
    }
    Segments.insert(Segments.end(), ByThread[Thread].begin(),
                    ByThread[Thread].end());
  }
  Plan.Size = Segments.size();
  Plan.Order = std::make_unique_for_overwrite<uint32_t[]>(Plan.Size);
  std::iota(Plan.Order.get(), Plan.Order.get() + Plan.Size, 0);
}
