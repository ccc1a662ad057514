//===- Lanes.h - When steps of a nest run in lockstep ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A sum along an inner loop must keep its order, so it runs at the latency of
/// one addition. Several independent steps in lockstep, called *lanes*, overlap
/// their sums and change no operand. That is unroll-and-jam: an interchange of
/// a few iterations of an outer loop with all the loops inside it.
///
/// These functions judge whether lanes would gain, and whether they would all
/// take the same branches. They return 1 if not. Independence is for the caller
/// to prove.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_AFFINE_LANES_H
#define SPWAVE_ANALYSIS_AFFINE_LANES_H

#include "analysis/affine/Nest.h"

namespace spwave {

/// Lanes in neighbouring columns of one row, which become vector operations.
unsigned columnLanesFor(Nest &N);

/// Lanes in neighbouring rows of one column, under \p Skew.
unsigned rowLanesFor(Nest &N, unsigned Skew);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_AFFINE_LANES_H
