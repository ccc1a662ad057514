//===- RowCoroutine.h - Rows that stop at a tile's edge -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A row is cut along its main loop by making it a coroutine. Whatever is live
/// between two steps goes into the row's *state*. So a row runs exactly the
/// original instructions in the original order, whatever LLVM has kept in
/// registers, and only its interleaving with other rows changes.
///
///     entry --- fresh? ---> prologue --> (preheader: next = 0)
///       |                                      |
///       +-----------> next < limit? <----------+
///                       |       |
///             steps, until      +--> return
///             limit or end
///                       |
///             next == steps? --> epilogue --> return
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EXECUTOR_ROWCOROUTINE_H
#define SPWAVE_TRANSFORMS_EXECUTOR_ROWCOROUTINE_H

#include "analysis/plan/Plan.h"

namespace spwave {

struct RowCoroutine {
  /// The first members of the state, both i64. A row that has ended has as many
  /// steps as it has run.
  enum Member : uint8_t { NextStep, NumSteps };
  /// NextStep of a row that has not begun.
  static constexpr uint64_t Fresh = UINT64_MAX;

  llvm::StructType *State;
  /// As from makeIteration, with two more arguments: the state, and the step
  /// before which to stop.
  Kernel Whole;
  /// Takes the same arguments, and runs only step NextStep. It must not be the
  /// last, and NextStep is left as it is.
  Kernel Step;
  /// Whether one step hands values to the next through the state.
  bool Carries;
};

RowCoroutine makeRowCoroutine(const AffinePlan &P);

/// The same from \p Row, a result of makeIteration with those two arguments, in
/// which the main loop starts at \p Header.
RowCoroutine makeRowCoroutine(const AffinePlan &P, Kernel &&Row,
                              llvm::BasicBlock *Header);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EXECUTOR_ROWCOROUTINE_H
