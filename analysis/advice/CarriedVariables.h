//===- CarriedVariables.h - What a loop carries in registers ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A trace of memory accesses cannot see these, so the compiler tells the
/// advisor.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_ADVICE_CARRIEDVARIABLES_H
#define SPWAVE_ANALYSIS_ADVICE_CARRIEDVARIABLES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/DebugLoc.h"

#include <string>

namespace llvm {
class Loop;
class ScalarEvolution;
} // namespace llvm

namespace spwave {

struct CarriedVariable {
  std::string Name;
  /// As in the run report: "flow", "reduction" or "floating-reduction".
  llvm::StringRef Kind;
  llvm::DebugLoc Written, Read;
  bool IsScalar; ///< It is no element of an array.
};

/// Leaves out the loop's counters.
llvm::SmallVector<CarriedVariable, 0>
findCarriedVariables(const llvm::Loop &L, llvm::ScalarEvolution &SE);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_ADVICE_CARRIEDVARIABLES_H
