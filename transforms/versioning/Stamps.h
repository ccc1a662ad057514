//===- Stamps.h - Tells apart the copies of a helper ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The original loop calls whichever copy of an inline function the linker
/// keeps, while the executor has inlined this file's. Another file may have
/// compiled it with -march=native or -ffast-math. So a hash of how this copy
/// rounds goes just before its code, and the runtime looks for that before the
/// one that is called.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_VERSIONING_STAMPS_H
#define SPWAVE_TRANSFORMS_VERSIONING_STAMPS_H

#include "analysis/fp/FloatTarget.h"
#include "analysis/fp/Pin.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class Constant;
} // namespace llvm

namespace spwave {

struct StampedHelper {
  llvm::Function *Body;
  llvm::Constant *Stamp;
};

/// Stamps the helpers of a loop that the linker may replace, and returns them.
llvm::SmallVector<StampedHelper>
stampHelpers(const Pins &Chosen, const Compilation &Around,
             llvm::FunctionAnalysisManager &Analyses);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_VERSIONING_STAMPS_H
