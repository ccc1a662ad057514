//===- Exactness.h - The same bits on a device ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Processors agree on ordinary results, and differ in what IEEE 754 and C
/// leave open. A kernel gives up where any of that could show, and the CPU then
/// runs the call:
///
///   - The sign and payload of a NaN, if it is stored or its bits are used.
///   - Which of two zeros is the minimum or the maximum.
///   - A conversion to an integer that does not fit.
///   - A division that traps, and a root that sets errno.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_OFFLOAD_EXACTNESS_H
#define SPWAVE_TRANSFORMS_OFFLOAD_EXACTNESS_H

#include "analysis/fp/FloatTarget.h"

namespace spwave {

/// Rewrites \p F, a copy of a kernel that has passed checkOperation, so that it
/// either computes what \p Host does or reaches an ExitIf marker.
void matchHost(llvm::Function &F, const FloatTarget &Host);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_OFFLOAD_EXACTNESS_H
