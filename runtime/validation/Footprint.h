//===- Footprint.h - The overlap checks made on every call ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A footprint holds the ranges that each access touched, relative to its
/// array's base. As long as the index data is the same, it tells which arrays
/// overlap in a later call from that call's base pointers alone.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_VALIDATION_FOOTPRINT_H
#define SPWAVE_RUNTIME_VALIDATION_FOOTPRINT_H

#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"
#include <optional>

namespace spwave::rt {

/// A written array that overlaps another, and the distance between their bases.
struct Overlap {
  uint32_t Written, Other;
  int64_t Distance;

  bool operator==(const Overlap &) const = default;
};

/// Calls with equal layouts and equal index data have equal dependences.
using Layout = std::vector<Overlap>;

/// The elements of a scratch array that are used, by how they first are.
struct FirstUses {
  RangeList Reset; ///< On entry these may hold anything.
  RangeList Other;
};

class Footprint {
public:
  Footprint(const Call &C, const std::vector<RangeList> &Touched);

  /// The overlaps that add dependences in \p C. Returns nothing if a write may
  /// hit memory that must stay fixed, so that no schedule is valid.
  std::optional<Layout> layout(const Call &C) const;

  /// All addresses that \p C may touch, with gaps of up to \p Gap closed.
  RangeList addresses(const Call &C, int64_t Gap = 0) const;
  /// Whether any access of \p C may touch the \p Bytes bytes at \p Address.
  bool touches(const Call &C, const void *Address, size_t Bytes) const;
  /// Whether \p C may write any of \p Data.
  bool writesAny(const Call &C, const ArrayRanges &Data) const;

  struct Array {
    uint32_t Id;
    RangeList Written;
    RangeList Data;  ///< Written or read.
    RangeList Fixed; ///< Index data and other inputs.
    bool WritesFixed;
    /// For a scratch array, the index of its access.
    std::optional<size_t> Scratch;
    /// The executor works on a copy, so no other access may touch Written. A
    /// promoted scalar is an entry of its own, beside that of its array.
    bool Exclusive = false;
    std::optional<FirstUses> Audited = std::nullopt;
  };
  void noteAudit(std::map<uint32_t, FirstUses> ByArray);
  const std::vector<Array> &arrays() const { return Arrays; }

  size_t bytes() const;

private:
  std::vector<Array> Arrays;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_VALIDATION_FOOTPRINT_H
