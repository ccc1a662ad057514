//===- Draft.h - A candidate in the making ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Most of what a variant costs is its schedule, the order of its rows and the
/// pages of its tape. None of that needs the program's memory, so it can be
/// done while the program goes on.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_DRAFT_H
#define SPWAVE_RUNTIME_DRIVER_DRAFT_H

#include "runtime/packing/Tape.h"
#include "runtime/scheduler/ScheduleSearch.h"
#include "runtime/tuning/Tuner.h"
#include <atomic>

namespace spwave::rt {

/// One that reads in place, or none.
Variant toVariant(std::optional<Schedule> S);

struct Draft {
  /// Fills in the results. It may run on the helper.
  void make(bool IsHidden) noexcept;

  /// Borrowed from the pattern's entry.
  std::unique_ptr<ScheduleSearch> Search;
  Tuner::Kind Kind;
  /// See ScheduleSearch::proposeLanes.
  std::shared_ptr<const Schedule> InPlace;
  bool IsLosing;
  size_t PackedBytes;
  Nanoseconds InspectionTime = 0; ///< If the graph had to be restored.

  // The results.
  Variant Unpacked = {};
  std::optional<LaneSchedule> Lanes = std::nullopt;
  std::optional<BlankTape> Room = std::nullopt;
  SerialReason Failure = SerialReason::None;
  Nanoseconds Time = 0;
  bool WasHidden = false;
  std::atomic<bool> IsDone = false;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_DRAFT_H
