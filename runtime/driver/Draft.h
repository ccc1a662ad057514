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
  void make() noexcept;

  /// Borrowed from the pattern's entry.
  std::unique_ptr<ScheduleSearch> Search;
  Tuner::Kind Kind;
  /// See ScheduleSearch::proposeLanes.
  std::shared_ptr<const Schedule> InPlace;
  bool IsLosing;
  size_t PackedBytes;
  bool IsHidden;                  ///< The helper makes it.
  Nanoseconds InspectionTime = 0; ///< If the graph had to be restored.

  // The results.
  Variant Unpacked = {};
  std::optional<LaneSchedule> Lanes = std::nullopt;
  std::optional<BlankTape> Room = std::nullopt;
  SerialReason Failure = SerialReason::None;
  Nanoseconds Time = 0;
  std::atomic<bool> IsDone = false;
};

/// What a pattern knows of its drafts.
struct Drafting {
  std::shared_ptr<Draft> Pending; ///< The helper's.
  /// What an inspection and a draft of each kind are expected to take.
  Nanoseconds InspectionTime = 0;
  std::array<Nanoseconds, 2> Times = {};
  /// The wait for the inspection has covered the first draft too.
  bool IsPaid = false;
  bool LacksHelper = false; ///< None could be started.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_DRAFT_H
