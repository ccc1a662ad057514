//===- Fingerprint.cpp - Noticing changes to index data -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/validation/Fingerprint.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include "runtime/support/SerialReason.h"
#include "runtime/support/Unchecked.h"
#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <xxhash.h>

using namespace spwave::rt;

static constexpr int64_t PieceBytes = int64_t{32} * 1024;

/// Runs \p Body for each piece below \p Count. A few are not worth a thread.
template <typename Callable>
static void forEachPiece(size_t Count, Callable Body) {
  constexpr size_t Batch = 4;
  parallelFor((Count + Batch - 1) / Batch, [&](size_t Index) {
    checkInterrupt();
    for (size_t P = Index * Batch; P < std::min(Count, (Index + 1) * Batch);
         ++P)
      Body(P);
  });
}

Fingerprint::Fingerprint(const Call &C, const std::vector<RangeList> &Touched) {
  // In each stage, what is certain comes first and may cover what is not.
  using Group = std::pair<bool, Source>;
  std::map<uint32_t, std::map<Group, RangeSet>> ByStage;
  for (size_t A = 0; A < Touched.size(); ++A) {
    const spwave_access &Access = C.accesses()[A];
    if (Access.role != SPWAVE_INDEX)
      continue;
    for (Range R : Touched[A]) {
      Source From = {Access.array, 0, 0, 0};
      // Rows with no common base may share a range and yet be out of step.
      if (int64_t Stride = Access.array == SPWAVE_NO_ARRAY ? 0 : Access.stride)
        From = {Access.array, Access.stride, Access.granule,
                (R.Low % Stride + Stride) % Stride};
      ByStage[Access.stage][{(Access.flags & SPWAVE_SPECULATIVE) != 0, From}]
          .insert(R);
    }
  }

  std::map<Source, RangeSet> Covered;
  for (auto &[Number, Groups] : ByStage) {
    std::vector<Piece> Pieces;
    for (auto &[Key, Set] : Groups) {
      auto [Speculative, From] = Key;
      RangeList Fresh = subtract(Set.list(), Covered[From].list());
      cut(From, Speculative, Fresh, Pieces);
      Covered[From].insert(Fresh);
    }
    forEachPiece(Pieces.size(), [&](size_t P) {
      Pieces[P].compact();
      Pieces[P].Expected = Pieces[P].hash(C);
    });
    addStage(std::move(Pieces));
  }
}

Fingerprint::Fingerprint(const Call &C, const ArrayRanges &Data) {
  std::vector<Piece> Pieces;
  for (const auto &[Array, Ranges] : Data)
    cut({Array, 0, 0, 0}, /*Speculative=*/true, Ranges, Pieces);
  forEachPiece(Pieces.size(), [&](size_t P) {
    if (!Pieces[P].isReadable(C))
      throw GiveUp(SerialReason::Unreadable);
    Pieces[P].Expected = Pieces[P].hash(C);
  });
  addStage(std::move(Pieces));
}

void Fingerprint::addStage(std::vector<Piece> Pieces) {
  for (const Piece &P : Pieces) {
    Arrays.insert(P.From.Array);
    DataBytes += P.Bytes;
    OwnBytes += sizeof(Piece) + P.Ranges.size() * sizeof(Range) +
                P.Words.size() * sizeof(uint16_t);
  }
  Stages.push_back(std::move(Pieces));
}

std::vector<uintptr_t> Fingerprint::bases(const Call &C) const {
  std::vector<uintptr_t> Bases;
  Bases.reserve(Arrays.size());
  for (uint32_t Array : Arrays)
    Bases.push_back(C.base(Array));
  return Bases;
}

void Fingerprint::cut(Source From, bool Speculative, const RangeList &Ranges,
                      std::vector<Piece> &Pieces) {
  int64_t Unit = std::max<int64_t>(From.Stride, 1);
  auto RoundUp = [&](int64_t Bytes) {
    return (Bytes + Unit - 1) / Unit * Unit;
  };
  int64_t Room = 0;
  for (Range Rest : Ranges) {
    // Start on an element: subtraction may have left the padding before one.
    Rest.Low += ((From.Field - Rest.Low) % Unit + Unit) % Unit;
    while (Rest.Low < Rest.High) {
      if (Room <= 0) {
        Pieces.push_back({From, Speculative, {}});
        Room = PieceBytes;
      }
      int64_t Step = RoundUp(std::min(Room, Rest.size()));
      int64_t End = std::min(Rest.Low + Step, Rest.High);
      Pieces.back().Ranges.push_back({Rest.Low, End});
      Pieces.back().Bytes += End - Rest.Low;
      Rest.Low += Step;
      Room -= Step;
    }
  }
}

void Fingerprint::Piece::compact() {
  constexpr size_t ShortRange = 64;
  Range Hull = hullOf(Ranges);
  if (From.Stride || Bytes > ShortRange * Ranges.size() ||
      Hull.size() > UINT16_MAX * WordBytes)
    return;
  std::vector<uint16_t> Found;
  Found.reserve(Bytes / WordBytes);
  for (int64_t End = Hull.Low; Range R : Ranges) {
    // A hole of less than a page is as readable as what surrounds it.
    if (((R.Low - Hull.Low) | R.size()) % WordBytes ||
        std::cmp_greater_equal(R.Low - std::exchange(End, R.High),
                               MinPageBytes))
      return;
    for (; R.Low < R.High; R.Low += WordBytes)
      Found.push_back((R.Low - Hull.Low) / WordBytes);
  }
  Words = std::move(Found);
  Ranges = RangeList{Hull};
}

bool Fingerprint::Piece::isReadable(const Call &C) const {
  return areReadable(Ranges, C.base(From.Array));
}

Digest spwave::rt::digest(const char *Data, size_t Bytes) {
  // The library's run-time dispatch would use AVX-512, which on some processors
  // slows the program's own code for a while afterwards.
  XXH128_hash_t Value = XXH3_128bits(Data, Bytes);
  return {Value.low64, Value.high64};
}

Digest Fingerprint::Piece::hash(const Call &C) const {
  auto At = [Base = C.base(From.Array)](int64_t Offset) {
    return reinterpret_cast<const char *>(Base + Offset);
  };
  if (Ranges.size() == 1 && !From.Stride && Words.empty())
    return digest(At(Ranges[0].Low), Ranges[0].size());

  auto Gathered =
      std::make_unique_for_overwrite<char[]>(PieceBytes + From.Stride);
  char *End = Gathered.get();
  for (Range R : Ranges) {
    if (!Words.empty())
      End = gatherUnchecked(End, At(R.Low), Words);
    else if (!From.Stride)
      End = copyUnchecked(End, At(R.Low), R.size());
    else
      for (; R.Low + From.Bytes <= R.High; R.Low += From.Stride)
        End = copyUnchecked(End, At(R.Low), From.Bytes);
  }
  return digest(Gathered.get(), End - Gathered.get());
}

Fingerprint::Selection Fingerprint::select(const Call &C,
                                           const RangeList &Addresses) const {
  Selection Part;
  RangeList Hull(1);
  for (const std::vector<Piece> &Pieces : Stages) {
    std::vector<const Piece *> &Chosen = Part.Stages.emplace_back();
    for (const Piece &P : Pieces) {
      Hull[0] = {P.Ranges.front().Low, P.Ranges.back().High};
      if (!intersects(Addresses, Hull,
                      static_cast<int64_t>(C.base(P.From.Array))))
        continue;
      Chosen.push_back(&P);
      Part.Bytes += P.Bytes;
    }
  }
  return Part;
}

bool Fingerprint::matches(const Call &C, const Selection &Part) {
  std::atomic<bool> Same = true;
  for (const std::vector<const Piece *> &Pieces : Part.Stages) {
    forEachPiece(Pieces.size(), [&](size_t I) {
      const Piece &P = *Pieces[I];
      if (Same &&
          ((P.Speculative && !P.isReadable(C)) || P.hash(C) != P.Expected))
        Same = false;
    });
    if (!Same)
      return false;
  }
  return true;
}

Fingerprint::Selection Fingerprint::all() const {
  Selection All = {.Bytes = DataBytes};
  for (const std::vector<Piece> &Pieces : Stages) {
    std::vector<const Piece *> &Chosen = All.Stages.emplace_back();
    for (const Piece &P : Pieces)
      Chosen.push_back(&P);
  }
  return All;
}

RangeList Fingerprint::addresses(const Call &C, bool OnlySpeculative) const {
  RangeSet All(MinPageBytes - 1);
  for (const std::vector<Piece> &Pieces : Stages)
    for (const Piece &P : Pieces)
      if (P.Speculative || !OnlySpeculative)
        for (auto Base = static_cast<int64_t>(C.base(P.From.Array));
             Range R : P.Ranges)
          All.insert(Range{Base + R.Low, Base + R.High});
  return All.list();
}
