//===- Recorder.h - One thread's side of an inspection ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_RECORDER_H
#define SPWAVE_RUNTIME_INSPECTOR_RECORDER_H

#include "runtime/inspector/Callback.h"
#include "runtime/inspector/Deadline.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/support/Call.h"

namespace spwave::rt {

/// How to record rows that have no common base. A range for each is dear, but
/// the holes between them may have other objects.
enum class RowRanges : uint8_t { Separate, Joined };

/// One for each access.
std::vector<RangeSet> emptyRangeSets(const Call &C,
                                     RowRanges Rows = RowRanges::Separate);

/// Collects the ranges that generated code reports, and probes index data
/// before that reads it.
class Recorder : public spwave_inspection, public CallbackTarget {
public:
  /// \p ProbeBytes is how much memory is probed at a time.
  explicit Recorder(const Call &C, RowRanges Rows = RowRanges::Separate,
                    uintptr_t ProbeBytes = 32 * MinPageBytes);

  /// Calls \p Inspect, which returns a spwave_verdict, and returns the steps
  /// that it took. Throws GiveUp.
  uint64_t run(FunctionRef<uint32_t()> Inspect, Deadline Due);
  /// The same for the direct inspector, which fills in the tallies of a block.
  uint64_t inspectBlock(uint32_t Begin, uint32_t End, Deadline Due = {});
  const RangeList &touched(size_t Access) { return Touched[Access].list(); }

  Range record(uint32_t Access, spwave_range Addresses);
  void recordAny(uint32_t Access, spwave_range Addresses) {
    if (static_cast<intptr_t>(Addresses.low) <
        static_cast<intptr_t>(Addresses.high))
      record(Access, Addresses);
  }
  void admit(uint32_t Access, spwave_range Addresses);
  void growEdges();
  /// Returns readable pages that contain \p Addresses, or throws GiveUp.
  spwave_range readableAround(spwave_range Addresses);

private:
  const Call &C;
  uintptr_t ProbeBytes;
  RowRanges Rows;
  std::vector<RangeSet> Touched;
  std::vector<size_t> Probed; ///< The size of each set when it last was.
  std::vector<spwave_range> Windows, Hulls;
  std::vector<spwave_tally> Tallies;
  std::vector<int32_t> Edges;
  RangeSet KnownReadable;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_RECORDER_H
