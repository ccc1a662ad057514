//===- SerialEpilogue.h - Hands the loop back to the original -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits spwave_loop_info::resume. It replays the serial part of every
/// iteration but the last, in serial order, and stores what the original loop
/// needs to run that one.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EXECUTOR_SERIALEPILOGUE_H
#define SPWAVE_TRANSFORMS_EXECUTOR_SERIALEPILOGUE_H

#include "analysis/plan/Plan.h"

namespace spwave {

llvm::Function *emitSerialEpilogue(llvm::Function &Parent, const Plan &P);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EXECUTOR_SERIALEPILOGUE_H
