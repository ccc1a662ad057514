//===- Rewrites.h - Second forms of a sparse kernel -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_REWRITE_REWRITES_H
#define SPWAVE_TRANSFORMS_REWRITE_REWRITES_H

#include "analysis/dataflow/RarePaths.h"

namespace spwave {

/// LLVM merges `if (c) a[i] = v; else b[j] = v;` into one store through a
/// chosen pointer. This gives each array its own store again, and its own loads
/// of indices.
void splitChosenAccesses(Kernel &K);

/// Makes an exit of each of the \p Conditions, and drops what lay behind it.
void cutRarePaths(Kernel &K, llvm::ArrayRef<RareCondition> Conditions);

/// Returns a copy of \p K from which the \p Arrays and the searches have moved
/// into a replay. Nothing if that cannot be done. See
/// analysis/dataflow/Replay.h.
std::optional<Kernel> splitOffReplay(const Kernel &K,
                                     llvm::ArrayRef<llvm::Value *> Arrays);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_REWRITE_REWRITES_H
