//===- Lockstep.h - Rows of any length in lanes -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lanes go through a loop together for as long as all of them have iterations
/// left. Each then runs the rest of its own alone, in a *tail*, and they meet
/// again after the loop. At every other branch they must agree.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EXECUTOR_LOCKSTEP_H
#define SPWAVE_TRANSFORMS_EXECUTOR_LOCKSTEP_H

#include "analysis/kernel/Kernel.h"

namespace spwave {

struct Lockstep {
  /// Takes the arguments of the step once for each lane. Its ExitIf markers say
  /// where the lanes would part and cannot.
  TemporaryFunction Body;
  /// Bytes with a bit for each lane. They alone decide its branches.
  llvm::SmallVector<llvm::Instruction *> Votes = {};
};

/// Changes \p Step, which must have no markers.
Lockstep runInLockstep(llvm::Function &Step, unsigned Lanes);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EXECUTOR_LOCKSTEP_H
