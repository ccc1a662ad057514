//===- Snapshot.cpp - A call that outlasts the loop -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Snapshot.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/support/Unchecked.h"

using namespace spwave::rt;

static std::map<uint32_t, RangeSet>
indexDataOf(const Call &C, const std::vector<RangeList> &Touched) {
  std::map<uint32_t, RangeSet> ByArray;
  for (size_t A = 0; A < Touched.size(); ++A)
    if (C.accesses()[A].role == SPWAVE_INDEX)
      ByArray[C.accesses()[A].array].insert(Touched[A]);
  return ByArray;
}

bool Snapshot::isCompact(const Call &C, const std::vector<RangeList> &Touched) {
  constexpr int64_t Negligible = int64_t{1} << 20;
  int64_t Used = 0, Spanned = 0;
  for (auto &[Array, Data] : indexDataOf(C, Touched)) {
    Used += bytesIn(Data.list());
    Spanned += hullOf(Data.list()).size();
  }
  // Wild indices make a hull that does not end in readable memory.
  for (size_t A = 0; A < Touched.size(); ++A)
    if (Range Hull = hullOf(Touched[A]);
        Hull.size() > Negligible &&
        !areReadable({{Hull.Low, Hull.Low + 1}, {Hull.High - 1, Hull.High}},
                     C.base(C.accesses()[A].array)))
      return false;
  return Spanned <= Negligible + 4 * Used;
}

Snapshot::Snapshot(const Call &C, const std::vector<RangeList> &Touched)
    : Info(C.Info), Args(C.Args),
      Scalars(C.scalars().begin(), C.scalars().end()) {
  // Each copy is aligned like its original, as far as any type cares.
  auto Place = [&](uintptr_t Original, size_t Bytes) {
    constexpr uintptr_t Alignment = 64;
    char *Start = Memory
                      .emplace_back(std::make_unique_for_overwrite<char[]>(
                          Bytes + Alignment))
                      .get();
    return Start + (Original - reinterpret_cast<uintptr_t>(Start)) % Alignment;
  };
  Args.env = Place(reinterpret_cast<uintptr_t>(C.Args.env), Info.env_bytes);
  copyUnchecked(Args.env, C.Args.env, Info.env_bytes);
  Bases.assign(C.Args.bases, C.Args.bases + Info.num_bases);
  for (auto &[Array, Data] : indexDataOf(C, Touched)) {
    Range Hull = hullOf(Data.list());
    char *Copy = Place(C.base(Array) + Hull.Low, Hull.size());
    for (Range R : Data.list())
      copyUnchecked(Copy + (R.Low - Hull.Low),
                    reinterpret_cast<char *>(C.base(Array) + R.Low), R.size());
    Bases[Array] = reinterpret_cast<uintptr_t>(Copy) - Hull.Low;
  }
  Args.bases = Bases.data();
  Args.scalars = Scalars.data();
}
