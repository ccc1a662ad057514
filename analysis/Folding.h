//===- Folding.h - Products that become constant in some copies -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM does not fold `a * b + c` as the target computes it. It rounds a
/// constant product that the target would have fused, and fuses three constants
/// where the target cannot. So in
///
///     double s = 0.66;
///     for (i = n; i > 0; i--)
///       s = 0.405 * s + x[i];
///
/// the result depends on whether the unroller sets the first iteration apart,
/// which it decides anew for every copy of the loop. Such a loop stays serial.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_FOLDING_H
#define SPWAVE_ANALYSIS_FOLDING_H

#include "llvm/Support/Error.h"

namespace llvm {
class Loop;
class LoopInfo;
class ScalarEvolution;
class TargetLibraryInfo;
} // namespace llvm

namespace spwave {

/// Refuses \p L if a sum of a product may round otherwise once its helpers are
/// inlined, or a loop in it is unrolled or loses its first iteration.
llvm::Error checkFoldingIsHarmless(const llvm::Loop &L, llvm::LoopInfo &Loops,
                                   llvm::ScalarEvolution &SE,
                                   const llvm::TargetLibraryInfo &Library);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_FOLDING_H
