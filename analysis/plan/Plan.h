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

#ifndef SPWAVE_ANALYSIS_PLAN_PLAN_H
#define SPWAVE_ANALYSIS_PLAN_PLAN_H

#include "analysis/affine/Nest.h"
#include "analysis/plan/Histograms.h"
#include "analysis/sparse/Checks.h"
#include "analysis/sparse/Relations.h"
#include "analysis/sparse/Scratch.h"
#include "analysis/sparse/Streams.h"

namespace spwave {

struct ArrayPlan {
  /// Written arrays come last, from the cheapest to inspect to the dearest.
  enum Treatment : uint8_t {
    ReadOnly,
    Private,   ///< Scratch, of which each thread gets a copy.
    Work,      ///< The same, but written before it is read, and never reset.
    Histogram, ///< A histogram or cursors. See Histograms.h.
    Filled,    ///< Written only through cursors.
    Serial,    ///< Touched only by the tail. See Fission.h.
    Direct,    ///< Every relation is empty or a link.
    Segmented, ///< Traced, a whole segment at a time.
    Traced,
  };

  bool has(const llvm::Instruction *I) const;
  bool isCopied() const { return How == Private || How == Work; }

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

/// The kinds of loops, each of which an option can switch off.
enum class Family : uint8_t {
  Wavefronts,
  Independent,
  Reductions,
  Privatization,
  Fission,
  Nests,
};

/// The analyses of a kernel, and the decisions taken from them.
struct Plan {
  Plan(const Kernel &K, llvm::SmallVector<Access> Accesses);
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;

  /// Whether only the executor can tell if the loop is left at \p Exit.
  bool isSpeculatedExit(const Marker &Exit) const;
  bool hasSpeculatedExit() const;
  /// The treatment of the array that is dearest to inspect.
  ArrayPlan::Treatment inspection() const;
  llvm::SmallVector<llvm::Value *, 2> basesOf(ArrayPlan::Treatment How) const;
  bool has(ArrayPlan::Treatment How) const { return !basesOf(How).empty(); }
  ArrayPlan &arrayAt(const llvm::Value *Base) {
    return *std::ranges::find(Arrays, Base, &ArrayPlan::Base);
  }
  /// Whether no iterations conflict unless arrays overlap.
  bool hasNoDependences() const;
  bool writesNothing() const;
  /// The one scratch array that is audited, if there is any.
  const ScratchArray *audited() const;
  /// How rows are cut into steps, if they are.
  const Steps *steps() const {
    return Closed && Closed->Cut ? &*Closed->Cut : nullptr;
  }
  /// Those that the loop belongs to. The first is the one to name it by.
  llvm::SmallVector<Family, 2> families() const;

  const Kernel &K;
  llvm::SmallVector<Access> Accesses;
  ControlFlow Flow;
  CarriedScalars Carried;
  IndexDataflow Dataflow;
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
  bool MayRollBack = false;
  bool SetsErrno = false;

  /// The loop needs no dependence graph. The rest is only for such a loop.
  bool Tiled = false;
  std::optional<HistogramPlan> Histograms;
  /// If null, a survey finds the extents of the arrays before each call.
  std::unique_ptr<Nest> Closed;
  unsigned Cost = 1; ///< See spwave_tiling.
  /// The original loop need not run the last iteration.
  bool RunsToEnd = false;
};

struct PlanOptions {
  /// How many operations isl may spend on one loop.
  unsigned IslBudget = 2'000'000;
  llvm::SmallVector<Family, 2> Disabled = {};
};

/// The name of \p F in options and remarks.
llvm::StringRef familyName(Family F);
constexpr std::array AllFamilies = {Family::Wavefronts, Family::Independent,
                                    Family::Reductions, Family::Privatization,
                                    Family::Fission,    Family::Nests};

llvm::Expected<std::unique_ptr<Plan>> makePlan(const Kernel &K,
                                               const PlanOptions &Options);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_PLAN_PLAN_H
