//===- DeviceArrays.cpp - One call's arrays on a device -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/offload/DeviceArrays.h"
#include "runtime/support/SerialReason.h"
#include <utility>

using namespace spwave::rt;

static Range placed(Range Offsets, uintptr_t Base) {
  return {Offsets.Low + static_cast<int64_t>(Base),
          Offsets.High + static_cast<int64_t>(Base)};
}

DeviceArrays::DeviceArrays(const Call &C, const Footprint &Ranges, bool Packs,
                           DeviceMemory &Memory, MirrorSet &Mirrors)
    : C(C) {
  const uint32_t *IsUsed = C.kernels().uses;
  std::vector<const Footprint::Array *> Taken;
  std::map<uintptr_t, Range> Hulls;
  for (const Footprint::Array &A : Ranges.arrays())
    if (Range Own = hullOf(hullOf(A.Data), hullOf(A.Fixed));
        Own.size() && (Packs || IsUsed[std::min(A.Id, C.Info.num_bases)])) {
      Taken.push_back(&A);
      Range &Hull = Hulls[C.base(A.Id)];
      Hull = hullOf(Hull, placed(Own, C.base(A.Id)));
    }
  // Arrays that overlap are covered together, or they would seem to grow.
  RangeSet Joined;
  for (auto [Base, Hull] : Hulls)
    Joined.insert(Hull);
  for (Range Hull : Joined.list()) {
    if (Hull.Low < 0)
      throw GiveUp(SerialReason::Unreadable);
    // That is no reason to evict the arrays of other loops.
    if (std::cmp_greater(Hull.size(), Memory.capacity()))
      throw DeviceError(DeviceError::ThisCall, OutOfDeviceMemory().what());
    Mirrors.cover(Memory, Hull);
  }
  for (auto [Base, Hull] : Hulls)
    ByBase[Base] = &Mirrors.at(Hull.Low);

  std::map<Mirror *, std::pair<RangeSet, RangeSet>> Pieces;
  for (const Footprint::Array *A : Taken) {
    uintptr_t Base = C.base(A->Id);
    Mirror *Own = ByBase[Base];
    auto Add = [&](RangeSet &To, const RangeList &Offsets) {
      for (Range R : Offsets)
        To.insert(Own->widen(placed(R, Base)));
    };
    auto &[Read, Written] = Pieces[Own];
    Add(Read, A->Data);
    Add(Read, A->Fixed);
    // The host writes a promoted scalar.
    if (!A->Exclusive)
      Add(Written, A->Written);
  }
  for (auto &[Own, Sets] : Pieces) {
    auto &[Read, Written] = Sets;
    WrittenBytes += bytesIn(Written.list());
    Uses[Own] = {subtract(Read.list(), Written.list()), Written.take()};
  }
}

std::vector<int64_t> DeviceArrays::shifts() const {
  std::vector<int64_t> Shifts;
  for (uint32_t Array = 0; Array <= C.Info.num_bases; ++Array) {
    auto Found = ByBase.find(Array < C.Info.num_bases ? C.base(Array) : 0);
    Shifts.push_back(Found == ByBase.end() ? 0 : Found->second->shift());
  }
  return Shifts;
}

template <typename Visitor>
void DeviceArrays::forEachWritten(Visitor Visit) const {
  char *Before = Stage + Mirror::StageBytes;
  for (const auto &[Own, Parts] : Uses)
    for (Range Written : Parts.Written) {
      Visit(*Own, Written, Before, Before + WrittenBytes);
      Before += Written.size();
    }
}

void DeviceArrays::upload(char *Room, bool TrackPages) {
  Stage = Room;
  for (const auto &[Own, Parts] : Uses)
    if (!Parts.Read.empty())
      Own->refresh(Parts.Read, Stage, TrackPages);
  forEachWritten([](Mirror &Own, Range Written, char *Before, char *) {
    Own.beginWriting(Written, Before);
  });
}

void DeviceArrays::download() const {
  forEachWritten([](Mirror &Own, Range Written, char *, char *After) {
    Own.fetch(Written, After);
  });
}

void DeviceArrays::commit(size_t Unit) const {
  forEachWritten([&](Mirror &Own, Range Written, char *Before, char *After) {
    Own.commit(Written, Before, After, Unit);
  });
}
