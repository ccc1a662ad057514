//===- Monotonicity.cpp - Verifies that an index array ascends ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Monotonicity.h"
#include "runtime/memory/MemoryProbe.h"
#include <algorithm>
#include <map>

using namespace spwave::rt;

template <typename Element>
static bool isSorted(uintptr_t Low, uintptr_t High) {
  return Low % sizeof(Element) == 0 &&
         std::is_sorted(reinterpret_cast<const Element *>(Low),
                        reinterpret_cast<const Element *>(High));
}

static bool ascends(uintptr_t Low, uintptr_t High, uint32_t ElementBytes) {
  if ((High - Low) % ElementBytes != 0 || !isReadable(Low, High))
    return false;
  switch (ElementBytes) {
  case sizeof(int8_t):
    return isSorted<int8_t>(Low, High);
  case sizeof(int16_t):
    return isSorted<int16_t>(Low, High);
  case sizeof(int32_t):
    return isSorted<int32_t>(Low, High);
  case sizeof(int64_t):
    return isSorted<int64_t>(Low, High);
  default:
    return false;
  }
}

const char *spwave::rt::verifyAscending(const Call &C,
                                        const std::vector<RangeList> &Touched) {
  struct Hull {
    size_t Access;
    Range Offsets;
  };
  // Two tables may have one name, and then share a property.
  std::map<std::pair<uint32_t, uint32_t>, Hull> ByTable;
  for (size_t A = 0; A < Touched.size(); ++A) {
    const spwave_access &Access = C.accesses()[A];
    if (!(Access.flags & SPWAVE_ASCENDING) || Touched[A].empty())
      continue;
    Range Own = {Touched[A].front().Low, Touched[A].back().High};
    Range &All = ByTable.try_emplace({Access.property, Access.array}, A, Own)
                     .first->second.Offsets;
    All = {std::min(All.Low, Own.Low), std::max(All.High, Own.High)};
  }

  for (const auto &[Table, H] : ByTable) {
    const spwave_access &Access = C.accesses()[H.Access];
    uintptr_t Base = C.base(Access.array);
    if (!ascends(Base + H.Offsets.Low, Base + H.Offsets.High, Access.granule))
      return C.Info.properties[Access.property];
  }
  return nullptr;
}
