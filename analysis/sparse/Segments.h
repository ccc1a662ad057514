//===- Segments.h - Guessing properties of index arrays -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Venkat et al. (section III-C) have the user declare that `rowptr` ascends
/// and that `rowptr[i] <= diag[i] < rowptr[i + 1]`. Here both are guessed from
/// use. If one region of an array ends at `f(k + 1)` and one starts at `f(k)`,
/// then `f` may divide the array into segments, and each region may lie within
/// one. The inspector verifies both claims.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_SPARSE_SEGMENTS_H
#define SPWAVE_ANALYSIS_SPARSE_SEGMENTS_H

#include "analysis/sparse/Region.h"

namespace spwave {

/// Sets Region::Within for all of \p Regions, which are those of one array, or
/// else for none and returns false.
bool guessSegments(llvm::MutableArrayRef<Region> Regions, Domain &Dom);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_SPARSE_SEGMENTS_H
