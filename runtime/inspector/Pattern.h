//===- Pattern.h - What one inspection yields -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_PATTERN_H
#define SPWAVE_RUNTIME_INSPECTOR_PATTERN_H

#include "runtime/graph/PartGraph.h"
#include "runtime/inspector/DirectInspector.h"
#include "runtime/inspector/Replay.h"
#include "runtime/inspector/TracedInspector.h"
#include "runtime/validation/Fingerprint.h"
#include "runtime/validation/Footprint.h"

namespace spwave::rt {

/// Recognises the calls that have the dependences of an inspected one.
struct Pattern {
  uint64_t Trips;
  std::vector<uint64_t> Scalars;
  Footprint Ranges;
  Layout Overlaps;
  Fingerprint IndexData;
  std::vector<uint64_t> Recurrences;
  /// What a tape would copy besides index data, and the size of both.
  ArrayRanges Values = {};
  size_t PackedBytes = 0;
  ReplayResult Replayed = {};

  /// Whether \p C has the same scalars and overlaps. If IndexData matches too,
  /// it has the same dependences.
  bool mayMatch(const Call &C) const;
  /// Lets generated code find the state at any iteration of \p C.
  void lendTables(const Call &C) const {
    // Only an inspection writes the table.
    C.Args.recurrences = const_cast<uint64_t *>(Recurrences.data());
    C.Args.supplied = Replayed.Supplied.data();
  }
  size_t bytes() const {
    return Ranges.bytes() + Replayed.bytes() + IndexData.bytes() +
           Recurrences.size() * sizeof(uint64_t);
  }
};

struct Inspection {
  Pattern Key;
  Graph Dependences;
  unsigned TeamSize;
  const char *Form;    ///< "direct", "segments", "traced" or "owners".
  const char *Refuted; ///< A property that does not hold, if any.
  std::optional<PartGraph> Parts = std::nullopt;
  /// If there is this, nothing has been traced and the graph lacks its edges.
  std::optional<Reach> Written = std::nullopt;
};

/// When an inspection prepares for a pipeline, for owners or for runs, if the
/// loop allows one of them.
enum class Extras : uint8_t { Never, IfPromising, Always };

/// The first half of an inspection, which finds where the accesses fall.
struct Survey {
  ReplayResult Replayed;
  DirectInspection Found;
  Footprint Ranges;
  Layout Overlaps;
  // What the second half is to do.
  TraceMethod Tracing = {};
  bool HasOwners = false;
  const char *Form = "direct";
};

/// Runs the replay and the direct inspector. Throws GiveUp if no schedule would
/// be safe, or once \p Due has passed. Rows are joined only if nothing that is
/// written lies between them.
Survey survey(const Call &C, Deadline Due, RowRanges Rows, Extras Wanted);

/// Runs the trace and the audit, if there are any. It throws likewise.
Inspection complete(const Call &C, Survey Known, Deadline Due);

inline Inspection inspect(const Call &C, Deadline Due = {},
                          RowRanges Rows = RowRanges::Separate) {
  return complete(C, survey(C, Due, Rows, Extras::Never), Due);
}

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_PATTERN_H
