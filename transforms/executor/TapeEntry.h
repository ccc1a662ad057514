//===- TapeEntry.h - The code for one form of entry -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The code that writes an entry and the code that reads it are made from one
/// function, so they take the same branches. Each block of that function has a
/// *frame*, with a slot for each of its packed loads in each lane. An entry is
/// the frames of the blocks that run, one after the other.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EXECUTOR_TAPEENTRY_H
#define SPWAVE_TRANSFORMS_EXECUTOR_TAPEENTRY_H

#include "analysis/plan/Plan.h"

namespace spwave {

/// Both take, for each lane, the kernel's arguments, its record, and the
/// address of a variable that points into the tape, which they advance.
struct TapeEntry {
  /// Runs the entry's iterations.
  TemporaryFunction Reader;
  /// Copies what they load. The end of the tape's room is the next variable,
  /// and ExitIf markers say where the entry cannot be completed.
  TemporaryFunction Writer;
};

inline unsigned lanesOf(unsigned Form) {
  return Form & SPWAVE_IN_LANES ? SPWAVE_LANES : 1;
}

/// Whether entries of a spwave_form are possible and of use.
bool hasForm(const Plan &P, unsigned Form);

TapeEntry makeTapeEntry(const Plan &P, unsigned Form);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EXECUTOR_TAPEENTRY_H
