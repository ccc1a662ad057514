//===- ScheduleSearch.h - The schedules that auto tries ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_SCHEDULESEARCH_H
#define SPWAVE_RUNTIME_SCHEDULER_SCHEDULESEARCH_H

#include "runtime/graph/PartGraph.h"
#include "runtime/graph/Reach.h"
#include "runtime/scheduler/Lanes.h"
#include "runtime/scheduler/Scheduler.h"
#include "runtime/support/Machine.h"
#include <optional>

namespace spwave::rt {

/// Proposes the schedules that `auto` times. No recipe is best on all matrices
/// and processors, so each proposal changes one thing about the best so far.
class ScheduleSearch {
public:
  /// \p Serial is the time of the loop. If it \p CanPack, \p G is kept for
  /// that. With \p Parts, the first proposal may be a pipeline. With \p
  /// Written, the only one is by owners.
  ScheduleSearch(Graph G, const Machine &M, Nanoseconds Serial,
                 bool CanPack = false,
                 std::optional<PartGraph> Parts = std::nullopt,
                 std::optional<Reach> Written = std::nullopt);

  /// Whether the proposals are meant for about such a machine.
  bool suits(const Machine &M) const;
  /// Makes them start afresh.
  void restart(const Machine &M, Nanoseconds Serial);
  unsigned cores() const { return Target.Threads; }
  bool isExhausted() const { return Exhausted; }
  bool hasProposed() const { return Step != 0; }
  /// Whether there may be another packed schedule.
  bool hasMoreLanes() const;

  /// The next schedule that may be faster than the serial loop, if any. The
  /// first counts as the best until a later one is accepted.
  std::optional<Schedule> propose();

  /// The same for the packed executor, without the last iteration. \p InPlace
  /// is the best schedule if that is one of the others. \p IsLosing says that
  /// the serial loop is still faster.
  std::optional<LaneSchedule> proposeLanes(const Schedule *InPlace,
                                           bool IsLosing);

  /// Notes that the latest proposal is the best so far.
  void accept();

  /// Frees what is large beside a schedule, unless a packed one will need it.
  /// The graph may then have to be restored before a proposal.
  void shrink();
  bool needsGraph(bool ForLanes = false) const {
    return !Rows && !Written && (ForLanes || !Chunks);
  }
  bool needsChunks() const { return !Chunks; }
  void restore(Graph G) { Rows = std::make_unique<Graph>(std::move(G)); }

  size_t bytes() const {
    return (Chunks ? Chunks->bytes() : 0) + (Rows ? Rows->bytes() : 0) +
           (Parts ? Parts->bytes() : 0);
  }

private:
  const ChunkGraph &chunks();
  std::optional<Schedule> attemptPipeline();
  std::optional<Schedule> attempt(Recipe How, double LeastSpeedUp = 0);
  std::optional<LaneSchedule> attemptLanes(Recipe How, const Schedule *Ready,
                                           double LeastSpeedUp);

  std::unique_ptr<Graph> Rows;
  std::optional<ChunkGraph> Chunks;
  std::optional<PartGraph> Parts;
  std::optional<Reach> Written;
  const bool CanPack;
  uint64_t TotalWork = 0;
  Machine Target;
  unsigned Step = 0, LaneStep = 0;
  bool Exhausted = false;
  Recipe Best = {}, Latest = {};
  std::vector<Recipe> TriedLanes;
  uint64_t BestMakespan = 0, LatestMakespan = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_SCHEDULESEARCH_H
