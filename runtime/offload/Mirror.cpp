//===- Mirror.cpp - A device's copy of the program's memory ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/offload/Mirror.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include "runtime/support/SerialReason.h"
#include "runtime/support/Unchecked.h"
#include <bit>
#include <cstring>

using namespace spwave::rt;

static constexpr int64_t PieceSize = MinPageBytes;
/// An address keeps so much of its alignment on the device.
static constexpr int64_t Alignment = 256;
/// A transfer costs as much as moving this, so shorter gaps are moved too.
static constexpr int64_t TransferGap = 8 * PieceSize;

static int64_t pieceOf(int64_t Address) { return Address / PieceSize; }

static size_t piecesIn(Range R) {
  return pieceOf(R.High - 1) - pieceOf(R.Low) + 1;
}

static char *onHost(int64_t Address) {
  return reinterpret_cast<char *>(Address);
}

Mirror::Mirror(DeviceMemory &Memory, Range Extent, Range Room)
    : Memory(Memory), Extent(Extent), Room(Room),
      Copy(Memory.allocate(Room.size() + Alignment)), Digests(piecesIn(Room)) {}

// The pieces at its ends get longer, and so hash otherwise.
bool Mirror::grow(Range Wider) {
  if (hullOf(Room, Wider) != Room)
    return false;
  Range Inner = {(Extent.Low + PieceSize - 1) & -PieceSize,
                 Extent.High & -PieceSize};
  Watched = Inner.size() > 0 ? intersect(Watched, {Inner}) : RangeList();
  Extent = Wider;
  return true;
}

int64_t Mirror::shift() const {
  int64_t Least = reinterpret_cast<intptr_t>(Copy.get()) - Room.Low;
  return (Least + Alignment - 1) & -Alignment;
}

char *Mirror::onDevice(int64_t Address) const {
  return reinterpret_cast<char *>(Address + shift());
}

Range Mirror::widen(Range Addresses) const {
  return {std::max(Addresses.Low & -PieceSize, Extent.Low),
          std::min((Addresses.High + PieceSize - 1) & -PieceSize, Extent.High)};
}

template <typename Visitor>
void Mirror::forEachPiece(Range Whole, Visitor Visit) {
  constexpr int64_t Batch = 32;
  int64_t First = pieceOf(Whole.Low), Last = pieceOf(Whole.High - 1);
  parallelFor((Last - First) / Batch + 1, [&](size_t Number) {
    int64_t Begin = First + static_cast<int64_t>(Number) * Batch;
    for (int64_t P = Begin; P <= std::min(Begin + Batch - 1, Last); ++P)
      Visit(widen({P * PieceSize, P * PieceSize + PieceSize}),
            Digests[P - pieceOf(Room.Low)]);
  });
}

// Another thread may write bytes that the loop does not use. So it is the
// stage that is hashed and uploaded, and the two cannot disagree.
void Mirror::copyIn(Range Wanted, char *Stage) {
  checkInterrupt();
  if (!isReadable(Wanted.Low, Wanted.High))
    throw GiveUp(SerialReason::Unreadable);
  auto Staged = [&](Range Part) { return Stage + (Part.Low - Wanted.Low); };
  std::vector<Range> Stale(piecesIn(Wanted));
  forEachPiece(Wanted, [&](Range Piece, Digest &Known) {
    copyUnchecked(Staged(Piece), onHost(Piece.Low), Piece.size());
    Digest Now = digest(Staged(Piece), Piece.size());
    if (std::exchange(Known, Now) != Now)
      Stale[pieceOf(Piece.Low) - pieceOf(Wanted.Low)] = Piece;
  });
  // Nothing may now keep a piece from its upload, but the end of the device.
  Range Run = {};
  auto Flush = [&] {
    if (Run.size())
      Memory.upload(onDevice(Run.Low), Staged(Run), Run.size());
  };
  for (Range Piece : Stale)
    if (Piece.size() && Run.size() && Piece.Low - Run.High <= TransferGap) {
      Run.High = Piece.High;
    } else if (Piece.size()) {
      Flush();
      Run = Piece;
    }
  Flush();
}

void Mirror::refresh(const RangeList &Wanted, char *Stage, bool TrackPages) {
  auto FindClean = [&] {
    return Watch ? subtract(Watched, Watch->suspects()) : RangeList();
  };
  RangeList Clean = FindClean(), Doubtful = subtract(Wanted, Clean);
  std::shared_ptr<PageWatch> New;
  if (bytesIn(Doubtful) <= bytesIn(Wanted) / 2) {
    NewWatch.setLength(NewWatch.length() - (NewWatch.length() > 1));
    NewWatch.restart();
  } else if (TrackPages && bytesIn(Wanted) >= int64_t{MinWatchedBytes} &&
             !NewWatch.skips()) {
    NewWatch.noteFailure();
    // Loops that read different parts must not take the watch from each other.
    New = PageWatch::start(unite(Clean, Wanted));
    Clean = intersect(Clean, FindClean());
    Doubtful = subtract(Wanted, Clean);
  }
  for (Range Rest : Doubtful)
    while (Rest.size()) {
      int64_t End = std::min((Rest.Low + StageBytes) & -PieceSize, Rest.High);
      copyIn({std::exchange(Rest.Low, End), End}, Stage);
    }
  if (New) {
    Watched = unite(Clean, Wanted);
    Watch = std::move(New);
  }
}

void Mirror::beginWriting(Range Written, char *Before) {
  copyIn(Written, Before);
  if (intersects(Watched, {Written}, 0))
    Watched = subtract(Watched, {Written});
  std::fill_n(&Digests[pieceOf(Written.Low) - pieceOf(Room.Low)],
              piecesIn(Written), Digest());
}

void Mirror::fetch(Range Written, char *After) const {
  Memory.download(After, onDevice(Written.Low), Written.size());
}

template <size_t Unit>
static void storeChanges(Range Piece, const char *Before, const char *After) {
  for (int64_t Offset = 0; Offset < Piece.size(); Offset += Unit)
    if (std::memcmp(Before + Offset, After + Offset, Unit) != 0)
      std::memcpy(onHost(Piece.Low + Offset), After + Offset, Unit);
}

void Mirror::commit(Range Written, const char *Before, const char *After,
                    size_t Unit) {
  static constexpr std::array ByLog = {storeChanges<1>, storeChanges<2>,
                                       storeChanges<4>, storeChanges<8>};
  forEachPiece(Written, [&](Range Piece, Digest &Known) {
    int64_t Offset = Piece.Low - Written.Low;
    ByLog[std::countr_zero(Unit | Piece.Low | Piece.High)](
        Piece, Before + Offset, After + Offset);
    Known = digest(After + Offset, Piece.size());
  });
}

void MirrorSet::cover(DeviceMemory &Memory, Range Addresses) {
  auto First = ByEnd.upper_bound(Addresses.Low), End = First;
  Range Old = {}, OldRoom = {};
  while (End != ByEnd.end() && End->second.extent().Low < Addresses.High) {
    Old = hullOf(Old, End->second.extent());
    OldRoom = hullOf(OldRoom, End->second.room());
    ++End;
  }
  Range New = hullOf(Old, Addresses);
  bool HasOne = std::distance(First, End) == 1;
  if (HasOne && New == Old)
    return;
  if (HasOne && First->second.grow(New)) {
    auto Entry = ByEnd.extract(First);
    Entry.key() = New.High;
    ByEnd.insert(std::move(Entry));
    return;
  }
  // What has grown once may go on, as the basis of a Krylov method does.
  int64_t Spare = Old.size() ? New.size() / 2 : 0;
  Range Room = {New.Low - (New.Low < Old.Low ? std::min(Spare, New.Low) : 0),
                New.High + (New.High > Old.High ? Spare : 0)};
  ByEnd.erase(First, End);
  ByEnd.try_emplace(New.High, Memory, New, hullOf(Room, OldRoom));
}
