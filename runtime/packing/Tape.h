//===- Tape.h - A copy of what a loop reads ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each thread of a schedule has a part of the tape, which it writes itself and
/// later reads from start to end. The loop's own packers write the entries: see
/// spwave_packing.
///
/// A *segment* is a few entries of one task. The executor can pause between any
/// two segments.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_PACKING_TAPE_H
#define SPWAVE_RUNTIME_PACKING_TAPE_H

#include "runtime/scheduler/Lanes.h"
#include "runtime/support/Call.h"
#include "runtime/support/FreshPages.h"

namespace spwave::rt {

/// It never changes once it is made.
class Tape {
public:
  /// Copies what \p C reads, from arrays of \p SourceBytes in all. Throws
  /// GiveUp if that would take more than mostBytes() and a segment for each
  /// thread.
  Tape(const Call &C, const LaneSchedule &Lanes, size_t SourceBytes);

  static size_t mostBytes(size_t SourceBytes) {
    return SourceBytes + SourceBytes / 5;
  }

  /// Its tasks list segments, and not iterations.
  const Schedule &plan() const { return Plan; }
  const spwave_range *segments() const { return Segments.data(); }
  size_t bytes() const {
    return Pages.get_deleter().Bytes + Plan.bytes() +
           Segments.size() * sizeof(spwave_range);
  }

private:
  FreshPages Pages;
  std::vector<spwave_range> Segments;
  Schedule Plan;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_PACKING_TAPE_H
