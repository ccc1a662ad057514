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

/// The memory for a tape.
struct BlankTape {
  /// It is for a copy of arrays of \p SourceBytes in all, and has mostBytes()
  /// of that and a segment for each thread. Throws std::bad_alloc.
  BlankTape(const LaneSchedule &Lanes, size_t SourceBytes);

  static size_t mostBytes(size_t SourceBytes) {
    return SourceBytes + SourceBytes / 5;
  }

  /// Has the kernel clear the pages now that are likely to be used, unless they
  /// are better placed by the threads that write them. Throws GiveUp.
  void populate();

  std::vector<size_t> Bounds = {0}; ///< Of the threads' parts.
  FreshPages Pages;
};

/// It never changes once it is made.
class Tape {
public:
  /// Copies what \p C reads. Throws GiveUp if that does not fit \p Room.
  Tape(const Call &C, const LaneSchedule &Lanes, BlankTape Room);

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
