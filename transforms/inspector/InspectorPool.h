//===- InspectorPool.h - Keeps one of each inspector ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loops that differ only in what they compute have the same inspectors, as do
/// the copies that inlining makes of one loop. Each is compiled only once.
///
/// An inspector keeps no state and has no debug information, so sharing shows
/// only in its name, which is that of the first loop's function. Executors stay
/// apart, for debuggers and profilers.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSPECTOR_INSPECTORPOOL_H
#define SPWAVE_TRANSFORMS_INSPECTOR_INSPECTORPOOL_H

#include "llvm/IR/Function.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"

#include <map>

namespace spwave {

/// The inspectors of one module.
class InspectorPool {
public:
  /// Returns \p New, or erases it and returns an earlier function that does the
  /// same. \p New must be finished, and have no uses.
  llvm::Function *intern(llvm::Function *New);

private:
  llvm::GlobalNumberState Globals;
  std::multimap<uint64_t, llvm::Function *> ByHash;
};

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_INSPECTORPOOL_H
