//===- Plan.h - How one loop is to be inspected and run -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The result of analysis, with one type for each strategy. Each array gets a
/// role, and each written array a way to find its dependences. Only a plan's
/// own strategy changes it. The transforms obey it, and decide nothing.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_PLAN_PLAN_H
#define SPWAVE_ANALYSIS_PLAN_PLAN_H

#include "analysis/affine/Nest.h"
#include "analysis/kernel/Spans.h"
#include "analysis/model/KernelAnalysis.h"
#include "analysis/sparse/Checks.h"
#include "analysis/sparse/Relations.h"
#include "analysis/sparse/Scratch.h"
#include "analysis/sparse/Streams.h"
#include "runtime/abi.h"
#include "llvm/ADT/MapVector.h"

namespace spwave {

struct ArrayPlan {
  /// Written arrays come last, from the cheapest to inspect to the dearest.
  enum Treatment : uint8_t {
    ReadOnly,
    Private,   ///< Scratch, of which each thread gets a copy.
    Work,      ///< The same, but written first. See WorkArrays.cpp.
    Histogram, ///< A histogram or cursors. See Histograms.cpp.
    Filled,    ///< Written only through cursors.
    Serial,    ///< Touched only by the serial part. See Fission.cpp.
    Direct,    ///< Every relation is empty or solved.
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

/// Accesses that the row inspector follows. See analysis/dataflow/Pitches.h.
struct RowArray {
  llvm::Value *Base;
  llvm::SmallVector<Span> Spans;
  Polynomial Pitch = 0;
  bool IsWork = false;
  bool IsMarked = false; ///< See SPWAVE_MARKED.
};

struct HistogramPlan {
  /// See spwave_fill.
  struct Fill {
    llvm::Value *Base;
    int64_t Pitch, Low, High;
  };

  /// All histograms of a loop agree in these.
  unsigned Bytes;
  spwave_operation Operation;
  int CursorStep = 0; ///< Zero for histograms.
  llvm::SmallVector<Fill> Fills = {};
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

/// The name of \p F in options and remarks.
llvm::StringRef familyName(Family F);
inline constexpr std::array AllFamilies = {
    Family::Wavefronts,    Family::Independent, Family::Reductions,
    Family::Privatization, Family::Fission,     Family::Nests};

struct PlanOptions {
  /// How many operations isl may spend on one loop.
  unsigned IslBudget = 2'000'000;
  llvm::SmallVector<Family, 2> Disabled = {};
  bool Offloads = false;
};

/// The members compare in order, and the lesser cost is the better.
struct PlanCost {
  enum Overhead : uint8_t {
    ClosedForm, ///< A few products before each call.
    Extents,    ///< An inspector before each call, which finds only ranges.
    Schedule,   ///< An inspector, a scheduler, and validation of their result.
  };
  auto operator<=>(const PlanCost &) const = default;

  Overhead SetUp;
  /// Of an iteration's serial part, and of all of it. See Cost.h for the unit.
  uint64_t Serial, Total;
};

/// What an inspector has to know besides the regions of the arrays.
struct InspectorPlan {
  Checks Verified;
  /// Loads that the analysis has taken to be constant while the loop runs.
  llvm::SmallPtrSet<const llvm::Instruction *, 8> Fixed = {};
  /// Those of them that read a field which the loop does not write, in an array
  /// of structures that it does.
  llvm::SmallPtrSet<const llvm::Instruction *, 8> Apart = {};
};

/// What a packed executor reads from a copy that lies in the order of its use.
struct PackingPlan {
  /// Whether any load of the array at \p Base is among them.
  bool copies(const llvm::Value *Base) const {
    return llvm::is_contained(llvm::make_second_range(Loads), Base);
  }

  /// The loads, with their arrays. They include all that decide where the
  /// others fall and whether they run.
  llvm::MapVector<llvm::LoadInst *, llvm::Value *> Loads;
  /// The inputs that decide the same.
  llvm::SmallSetVector<unsigned, 8> Inputs;
  /// One access to each array that stays in place and has an element for each
  /// iteration, with the bytes from one element to the next.
  llvm::SmallVector<std::pair<llvm::Instruction *, int64_t>> Vectors;
  /// The loads decide every branch too, so iterations can run in lanes.
  bool HasLanes = false;
};

/// A store, and what goes into it from the element that it overwrites.
struct OwnedUpdate {
  llvm::StoreInst *Store;
  unsigned Array; ///< Its position among those that are written and shared.
  llvm::SmallVector<llvm::Instruction *, 2> Chain; ///< In order, from the load.
};

struct Plan {
  enum Kind : uint8_t { Affine, Tiled, Wavefront };

  Plan(Kind What, KernelAnalysis &Analysis);
  Plan(const Plan &) = delete;
  virtual ~Plan() = default;

  /// Those that the loop belongs to. The first is the one to name it by.
  virtual llvm::SmallVector<Family, 2> families() const = 0;
  /// How rows are cut into steps, if they are.
  virtual const Steps *steps() const { return nullptr; }
  /// What is copied for a packed executor, if there is one.
  virtual const PackingPlan *packing() const { return nullptr; }
  PlanCost cost() const;
  /// The treatment of the array that is dearest to inspect.
  ArrayPlan::Treatment inspection() const;
  llvm::SmallVector<llvm::Value *, 2> basesOf(ArrayPlan::Treatment How) const;
  bool has(ArrayPlan::Treatment How) const { return !basesOf(How).empty(); }
  ArrayPlan::Treatment treatmentOf(const llvm::Value *Base) const {
    return std::ranges::find(Arrays, Base, &ArrayPlan::Base)->How;
  }
  /// The arrays of which each thread has a copy, in the runtime's order.
  llvm::SmallVector<const ArrayPlan *> copied() const;
  /// The Serial arrays, if only the executor finds their extents.
  llvm::SmallVector<const ArrayPlan *> tallies() const;
  /// Whether no iterations conflict unless arrays overlap.
  bool hasNoDependences() const;
  /// Whether the original loop need not run the last iteration.
  bool runsToEnd() const;
  llvm::SmallVector<const ArrayPlan *> audited() const;
  /// See SPWAVE_SKIPS_ROWS.
  bool skipsRows() const;
  /// See SPWAVE_IN_STEP.
  bool staysInStep(const ArrayPlan &A) const;
  /// What is verified of index arrays, in words.
  llvm::ArrayRef<std::string> properties() const;

  const Kind What;
  const Kernel &K;
  KernelAnalysis &Analysis;
  /// A base may have a second entry, for the part that is a work array.
  std::vector<ArrayPlan> Arrays;
  /// Work arrays come first, in the order of their entries above.
  std::vector<RowArray> ByRow;
  CarriedScalars Carried;
  /// None for an affine nest.
  std::optional<InspectorPlan> Inspector;
  /// Written and read arrays that may be the same with no new dependences.
  llvm::SmallVector<std::pair<llvm::Value *, llvm::Value *>> InPlace;
  /// See SPWAVE_HAS_STEPS.
  llvm::SmallVector<const llvm::Loop *, 2> StepLoops;
  /// All its stores to shared arrays, or none. See SPWAVE_ONLY_UPDATES.
  llvm::SmallVector<OwnedUpdate, 0> Updates;
  /// The executor may find that it has to be rolled back.
  bool MayRollBack;
  bool HasTallies = false;
};

/// Tiles, which need no dependence graph. Unless the plan is affine, an
/// inspector finds the extents of the arrays before each call.
struct TiledPlan : Plan {
  TiledPlan(Kind What, KernelAnalysis &Analysis, const PlanOptions &Options);
  static bool classof(const Plan *P) { return P->What != Wavefront; }
  llvm::SmallVector<Family, 2> families() const override;
  bool hasCursors() const { return Histograms && Histograms->CursorStep; }

  std::optional<HistogramPlan> Histograms;
  unsigned UnitCost; ///< See spwave_tiling::cost.
};

/// Tiles, with the extents and the dependences of the arrays in closed form.
struct AffinePlan : TiledPlan {
  AffinePlan(KernelAnalysis &Analysis, const PlanOptions &Options)
      : TiledPlan(Affine, Analysis, Options),
        TheNest(K, Analysis.Flow, Analysis.Values.SE) {}
  static bool classof(const Plan *P) { return P->What == Affine; }
  const Steps *steps() const override {
    return TheNest.Cut ? &*TheNest.Cut : nullptr;
  }

  Nest TheNest;
};

/// An inspector, and a schedule that is kept while the pattern is the same.
struct WavefrontPlan : Plan {
  explicit WavefrontPlan(KernelAnalysis &Analysis)
      : Plan(Wavefront, Analysis) {}
  static bool classof(const Plan *P) { return P->What == Wavefront; }
  llvm::SmallVector<Family, 2> families() const override {
    return {hasNoDependences() ? Family::Independent : Family::Wavefronts};
  }
  const PackingPlan *packing() const override {
    return Packing ? &*Packing : nullptr;
  }

  llvm::SmallVector<Stream> Streams;
  std::optional<PackingPlan> Packing;
};

using PlanOrRefusal = llvm::Expected<std::unique_ptr<const Plan>>;

/// The cheapest plan that is legal, profitable and not switched off.
PlanOrRefusal choosePlan(KernelAnalysis &Analysis, const PlanOptions &Options);

/// Prints each written array's relations before and after simplification, and
/// the properties that the inspector verifies.
void printDependences(const Plan &P, llvm::raw_ostream &OS);

/// The relations that are left after simplification, each after its array's
/// name.
std::vector<std::string> simplifiedRelations(const Plan &P);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_PLAN_PLAN_H
