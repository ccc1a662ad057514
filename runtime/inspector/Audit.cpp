//===- Audit.cpp - Checks that scratch arrays are reset -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Audit.h"
#include "runtime/support/Limits.h"

using namespace spwave::rt;

Audit::Audit(const Call &C, const std::vector<RangeList> &Touched) : C(C) {
  for (size_t A = 0; A < Touched.size(); ++A) {
    const spwave_access &Info = C.accesses()[A];
    if (!(Info.flags & SPWAVE_AUDITED))
      continue;
    Range Offsets = hullOf(Touched[A]);
    if (Offsets.size() / Info.granule > MaxShadowElements)
      throw GiveUp(SerialReason::OverLimit);
    Arrays.push_back({Info, Offsets, {}});
  }
}

void Audit::work(Deadline Due) {
  // The last rows of a factorization have most of its work.
  constexpr uint64_t Batch = 32;
  uint64_t Last = C.Args.trips - 1;
  if (Next >= Last)
    return;
  std::vector<std::vector<uint32_t>> Marks, Firsts;
  std::vector<spwave_audit> Audits;
  for (const Array &A : Arrays) {
    uint64_t Count = A.Offsets.size() / A.Info.granule;
    Audits.push_back({C.base(A.Info.array) + A.Offsets.Low, Count,
                      Marks.emplace_back(Count + 1).data(),
                      Firsts.emplace_back(Count, UINT32_MAX).data()});
  }
  for (uint64_t Begin = 0; (Begin = Next.fetch_add(Batch)) < Last;) {
    Due.check();
    if (C.Info.audit(&C.Args, Audits.data(), Begin,
                     std::min(Begin + Batch, Last))) {
      Next = Last;
      throw GiveUp(SerialReason::ScratchInUse);
    }
  }
  std::lock_guard Held(Lock);
  for (const spwave_audit *Own = Audits.data(); Array &A : Arrays) {
    A.Firsts.resize(Own->count, UINT32_MAX);
    for (uint64_t Element = 0; Element < Own->count; ++Element)
      A.Firsts[Element] = std::min(A.Firsts[Element], Own->firsts[Element]);
    ++Own;
  }
}

std::map<uint32_t, FirstUses> Audit::firstUses() const {
  std::map<uint32_t, FirstUses> Found;
  for (const Array &A : Arrays) {
    auto WithParity = [&](uint32_t Parity) {
      return rangesWhere(A.Offsets.Low, std::ssize(A.Firsts), A.Info.granule,
                         [&](int64_t Element) {
                           return A.Firsts[Element] != UINT32_MAX &&
                                  A.Firsts[Element] % 2 == Parity;
                         });
    };
    Found[A.Info.array] = {WithParity(0), WithParity(1)};
  }
  return Found;
}
