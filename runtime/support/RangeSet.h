//===- RangeSet.h - Sets of byte ranges -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_RANGESET_H
#define SPWAVE_RUNTIME_SUPPORT_RANGESET_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace spwave::rt {

/// The bytes at offsets [Low, High) from some base address.
struct Range {
  int64_t Low, High;

  int64_t size() const { return High - Low; }
  bool operator==(const Range &) const = default;
};

/// Disjoint ranges in ascending order.
using RangeList = std::vector<Range>;

/// Offsets from the base of each array, by its number.
using ArrayRanges = std::map<uint32_t, RangeList>;

inline int64_t bytesIn(const RangeList &Ranges) {
  int64_t Bytes = 0;
  for (Range R : Ranges)
    Bytes += R.size();
  return Bytes;
}

/// Whether \p A shares a byte with \p B once \p B is moved up by \p Shift.
bool intersects(const RangeList &A, const RangeList &B, int64_t Shift);

/// The bytes of \p A that are not in \p B.
RangeList subtract(const RangeList &A, const RangeList &B);

inline RangeList intersect(const RangeList &A, const RangeList &B) {
  return subtract(A, subtract(A, B));
}

/// The ranges that the elements make up for which \p IsIn holds, of \p Count
/// that have \p Bytes each and start at offset \p Low.
template <typename Predicate>
RangeList rangesWhere(int64_t Low, int64_t Count, int64_t Bytes,
                      Predicate IsIn) {
  RangeList Found;
  for (int64_t End = 0; End < Count; ++End) {
    int64_t First = End;
    while (End < Count && IsIn(End))
      ++End;
    if (First < End)
      Found.push_back({Low + First * Bytes, Low + End * Bytes});
  }
  return Found;
}

/// The least range that has all of \p Ranges. It is empty if they are.
inline Range hullOf(const RangeList &Ranges) {
  return Ranges.empty() ? Range()
                        : Range{Ranges.front().Low, Ranges.back().High};
}

inline Range hullOf(Range A, Range B) {
  return A.size() <= 0 ? B
         : B.size() <= 0
             ? A
             : Range{std::min(A.Low, B.Low), std::max(A.High, B.High)};
}

/// Collects ranges, and joins those that are at most a given gap apart.
class RangeSet {
public:
  explicit RangeSet(int64_t Gap = 0) : Gap(Gap) {}

  /// Adds \p New, and returns a range that contains it and lies within one of
  /// the joined ranges.
  Range insert(Range New);
  void insert(const RangeList &Ranges);

  /// The joined range that contains \p Query, if any.
  std::optional<Range> find(Range Query);

  /// At least the number of joined ranges, and at most about twice that.
  size_t size() const { return Sorted.size() + Pending.size(); }

  const RangeList &list() {
    settle();
    return Sorted;
  }
  /// The same, for a set that is no longer needed.
  RangeList take() {
    settle();
    return std::move(Sorted);
  }

private:
  bool absorb(Range &Into, Range Other) const;
  void settle();

  /// There may be a range for each row of a matrix, so they are sorted in bulk.
  RangeList Sorted, Pending;
  int64_t Gap;
};

inline RangeList unite(const RangeList &A, const RangeList &B) {
  RangeSet Both;
  Both.insert(A);
  Both.insert(B);
  return Both.take();
}

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_RANGESET_H
