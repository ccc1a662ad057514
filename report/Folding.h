//===- Folding.h - Gives each sample's time to one loop ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A sample finds a thread in several loops at once, and belongs to the one
/// that the user would have to change. That is the one that ran in parallel, if
/// any. Otherwise it is the innermost whose calls are long enough for threads.
/// But an outer loop stands for its nest if a trace has shown it to have
/// parallelism, or, for want of a trace, if both are refused for one cause.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_FOLDING_H
#define SPWAVE_REPORT_FOLDING_H

#include "report/Loop.h"

#include "llvm/ADT/ArrayRef.h"

namespace spwave::report {

/// Sets the times of \p Loops from the stacks of \p Runs, and adds the loops
/// that only those know of.
void foldStacks(llvm::ArrayRef<RunReport> Runs, std::vector<Loop> &Loops);

} // namespace spwave::report

#endif // SPWAVE_REPORT_FOLDING_H
