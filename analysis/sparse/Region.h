//===- Region.h - The addresses that an access touches --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A region covers an access with one range for each time that control reaches
/// a block, its site. Widening a region moves the site out of an inner loop, so
/// that an inspector need not run that loop:
///
///     for (j = rowptr[i]; j < rowptr[i + 1]; j++)
///       ... val[j] ...      // val[rowptr[i] .. rowptr[i + 1])
///
/// This is projection with approximation (Venkat et al., section III-B). The
/// constraints that it drops are those on which elements of the range are used.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_SPARSE_REGION_H
#define SPWAVE_ANALYSIS_SPARSE_REGION_H

#include "analysis/model/Domain.h"

namespace spwave {

/// Claims that a region lies between two neighbouring entries of an array of
/// offsets, as a row of `val` lies between `rowptr[i]` and `rowptr[i + 1]`.
struct Segment {
  Affine Number;      ///< The position of the first of the two entries.
  Affine First, Next; ///< The entries.
  Affine Low, High;   ///< The addresses that they stand for.
};

struct Region {
  const Access *Of;
  llvm::BasicBlock *Site;
  Affine Low, High;
  /// The range is the access's own pointer and size. It is then right even if
  /// the assumptions behind Low and High are not.
  bool Exact = false;
  unsigned LoopsCovered = 0;
  std::optional<Segment> Within = std::nullopt;
};

enum class Extent : uint8_t { Tightest, Widest };

/// The most bytes by which an inner loop moves the access behind \p R.
uint64_t pitchOf(const Region &R, IndexModel &Model);

/// The region that is just \p A. An inspector may be unable to evaluate it.
Region exactRegion(const Access &A, IndexModel &Model);

/// Returns \p R or a widening of it that an inspector can evaluate, if any.
std::optional<Region> widen(Region R, Extent Wanted, Domain &Dom);

/// Sets Region::Within for all of \p Regions, which are those of one array, or
/// else for none and returns false.
bool guessSegments(llvm::MutableArrayRef<Region> Regions, Domain &Dom);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_SPARSE_REGION_H
