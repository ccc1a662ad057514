//===- Batching.h - Moves a slice's markers out of counted loops ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Bookkeeping for each element would make an inspector several times as dear
/// as the loop. So where a loop's count is known on entry, one marker before it
/// stands for those of all its iterations:
///
///     Step(m); Touch(&col[a], &col[a + m]);
///     for (j = a; j < a + m; j++)
///       ... col[j] ...
///
/// The new range starts and ends with bytes that are touched, and has no holes
/// but short ones.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSPECTOR_BATCHING_H
#define SPWAVE_TRANSFORMS_INSPECTOR_BATCHING_H

#include "runtime/abi.h"
#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
} // namespace llvm

namespace spwave {

/// \p F must have no Touch marker whose work or segment still matters.
/// It also drops a Touch that repeats an earlier one. \p Accesses is the table
/// that their ids refer to.
void batchMarkers(llvm::Function &F, llvm::ArrayRef<spwave_access> Accesses);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_BATCHING_H
