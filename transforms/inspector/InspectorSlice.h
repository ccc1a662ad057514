//===- InspectorSlice.h - What an inspector does for one iteration --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The slice is a kernel with all unavailable values taken out. What is left
/// finds the addresses, and states its findings with markers:
///
///     Touch(low, high, work, segment)    for each region and index load
///     Edge(other)                        for each simplified relation
///     Check(holds)                       for each property that a proof used
///     Audit(address, use)                for each access to audited scratch
///     Part()                             at the start of each step
///     ExitIf(leaves), Step(count), Next(recurrences...)
///
/// It writes nothing, cannot trap, and takes both ways at an unavailable
/// branch. The direct inspector, the traced one and the audit are ways to lower
/// it.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSPECTOR_INSPECTORSLICE_H
#define SPWAVE_TRANSFORMS_INSPECTOR_INSPECTORSLICE_H

#include "analysis/plan/Plan.h"
#include "runtime/abi.h"

namespace spwave {

struct InspectorSlice {
  enum TouchOperand : uint8_t { Low, High, Work, Segment };

  /// The position of \p Base in Bases, or SPWAVE_NO_ARRAY if it is null.
  uint32_t arrayOf(llvm::Value *Base) const;

  Kernel K; ///< Has no body for an affine nest, which needs only the tables.
  /// One for each id of a Touch marker.
  std::vector<spwave_access> Accesses;
  /// The arrays, as values of the plan's kernel.
  llvm::SmallVector<llvm::Value *> Bases;
  /// The inputs whose values decide what the slice does. With the index
  /// data, they are the key of a cached schedule.
  llvm::SmallVector<unsigned> Scalars;
  /// What the row inspector is made from, if there is one. Its markers are
  /// Touch(low, bytes, writes), Branch, and Step for spwave_suspend.
  Kernel Row = {};
  /// The same for the replay. It has the markers Store and Log too.
  Kernel Replay = {};
};

llvm::Expected<InspectorSlice> sliceInspector(const Plan &P);

/// Adds Replay to \p S, with its accesses, arrays and scalars.
llvm::Error sliceReplay(const Plan &P, InspectorSlice &S);

/// Adds a Step marker to the header of a loop, unless it has one.
void markStep(llvm::BasicBlock &Header);

/// Adds Row to \p S, and an access for each of Plan::ByRow.
llvm::Error sliceRow(const Plan &P, InspectorSlice &S);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_INSPECTORSLICE_H
