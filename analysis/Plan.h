//===- Plan.h - How one loop is to be inspected and run -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The result of analysis. Each array gets a role, and each written array a way
/// to find its dependences. The transforms obey the plan and decide nothing.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_PLAN_H
#define SPWAVE_ANALYSIS_PLAN_H

#include "analysis/Checks.h"
#include "analysis/Relations.h"
#include "analysis/Scratch.h"
#include "analysis/Streams.h"

namespace spwave {

struct ArrayPlan {
  /// Written arrays come last, from the cheapest to inspect to the dearest.
  enum Treatment : uint8_t {
    ReadOnly,
    Private,   ///< Scratch, of which each thread gets a copy.
    Linked,    ///< Every relation is empty or a link.
    Segmented, ///< Traced, a whole segment at a time.
    Traced,
  };

  llvm::Value *Base;
  llvm::SmallVector<const Access *> Accesses = {};
  Treatment How = ReadOnly;
  std::optional<ScratchArray> Scratch = std::nullopt;
  /// What the inspector reports. For scratch that is only the resets.
  std::vector<Region> Regions = {};
  /// The regions that the relations are between, and the relations.
  std::vector<Region> Related = {};
  std::vector<Relation> Relations = {};
  /// With segments, the property that their offsets ascend.
  unsigned Ascending = 0;
};

/// The analyses of a kernel, and the decisions taken from them.
struct Plan {
  Plan(const Kernel &K, llvm::SmallVector<Access> Accesses);
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;

  /// Whether only the executor can tell if the loop is left at \p Exit.
  bool isComputedExit(const Marker &Exit) const;
  /// The treatment of the array that is dearest to inspect.
  ArrayPlan::Treatment inspection() const;

  const Kernel &K;
  llvm::SmallVector<Access> Accesses;
  ControlFlow Flow;
  CarriedScalars Carried;
  Provenance Origins;
  IndexModel Model;
  Domain Dom;

  std::vector<ArrayPlan> Arrays;
  Checks Verified;
  /// Loads that the analysis has taken to be constant while the loop runs.
  llvm::SmallPtrSet<const llvm::Instruction *, 8> Fixed;
  /// Those of them that read a field which the loop does not write, in an array
  /// of structures that it does.
  llvm::SmallPtrSet<const llvm::Instruction *, 8> Apart;
  /// Written and read arrays that may be the same with no new dependences.
  llvm::SmallVector<std::pair<llvm::Value *, llvm::Value *>> InPlace;
  llvm::SmallVector<Stream> Streams;
  /// The executor may find that it has to be undone.
  bool MayAbandon = false;
  bool SetsErrno = false;
};

struct PlanOptions {
  /// How many operations isl may spend on one loop.
  unsigned IslBudget = 2'000'000;
};

llvm::Expected<std::unique_ptr<Plan>> makePlan(const Kernel &K,
                                               const PlanOptions &Options);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_PLAN_H
