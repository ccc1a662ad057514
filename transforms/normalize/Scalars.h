//===- Scalars.h - Prepares the scalars that a loop accumulates -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Only a PHI of the header can be serial or reduced. See
/// analysis/dataflow/Carried.h.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_NORMALIZE_SCALARS_H
#define SPWAVE_TRANSFORMS_NORMALIZE_SCALARS_H

#include "transforms/normalize/LoopCopy.h"

namespace spwave {

/// Keeps in a register what \p L updates at a fixed address, such as
/// `solver->norm`. LLVM may not, since another access might overlap it. Here
/// the runtime checks that none does, from a load that has no uses and carries
/// PromotedTag. The State marker gains the address, the first value and the
/// current value of each. Returns how many there are.
unsigned promoteScalars(LoopCopy &Copy, llvm::Loop &L,
                        llvm::DominatorTree &Dominators);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_NORMALIZE_SCALARS_H
