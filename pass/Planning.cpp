//===- Planning.cpp - Finds a form of a loop that has a plan --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Planning.h"
#include "analysis/dataflow/Replay.h"
#include "analysis/kernel/Verifier.h"
#include "analysis/legality/Effects.h"
#include "pass/StageDump.h"
#include "transforms/ir/Generated.h"
#include "transforms/rewrite/Rewrites.h"

using namespace llvm;
using namespace spwave;

namespace {
class Planning {
public:
  Planning(OutlinedLoop &Outlined, const PlanOptions &Options, StageDump &Dump)
      : Outlined(Outlined), K(Outlined.K), Options(Options), Dump(Dump) {}

  Expected<PlannedLoop> run() &&;

private:
  /// Returns null if it has found a plan.
  std::unique_ptr<Refusal> attempt();
  void tryWithoutRarePaths();
  void tryReplay(ArrayRef<Value *> Arrays);
  SmallVector<Value *> computedIndices() const;

  OutlinedLoop &Outlined;
  Kernel &K;
  const PlanOptions &Options;
  StageDump &Dump;
  PlannedLoop Result;
};
} // namespace

std::unique_ptr<Refusal> Planning::attempt() {
  verifyKernel(K);
  Expected<SmallVector<Access>> Accesses = collectAccesses(K);
  if (!Accesses)
    return takeRefusal(Accesses.takeError());
  Result.Analysis = std::make_unique<KernelAnalysis>(K, *Accesses);
  Dump.analysed(*Result.Analysis);
  return takeRefusal(
      choosePlan(*Result.Analysis, Options).moveInto(Result.Chosen));
}

void Planning::tryWithoutRarePaths() {
  const KernelAnalysis &Known = *Result.Analysis;
  SmallVector<RareCondition> Rare =
      findRareConditions(K, Known.Carried, Known.Dataflow, Known.Flow);
  if (Rare.empty())
    return;
  Result.Analysis.reset();
  cutRarePaths(K, Rare);
  attempt();
}

/// An array of marks that each iteration resets is better copied than logged.
SmallVector<Value *> Planning::computedIndices() const {
  KernelAnalysis &Known = *Result.Analysis;
  SmallMapVector<Value *, SmallVector<const Access *>, 8> ByBase;
  for (const Access &A : Known.Accesses)
    ByBase[A.Base].push_back(&A);
  SmallVector<Value *> Scratch;
  for (const auto &[Base, Accesses] : ByBase)
    if (auto Guess = findScratch(Accesses, Known.Model);
        Guess && !Guess->NeedsAudit)
      Scratch.push_back(Base);
  SmallVector<Value *> Found = findComputedIndices(
      K, Known.Accesses, Known.Carried, Known.Flow, Scratch);
  return Found.empty() && !Scratch.empty()
             ? findComputedIndices(K, Known.Accesses, Known.Carried, Known.Flow,
                                   {})
             : Found;
}

void Planning::tryReplay(ArrayRef<Value *> Arrays) {
  // AddressSanitizer must see the accesses of the serial loop.
  std::optional<Kernel> Other =
      checksAddresses(*K.Body) ? std::nullopt : splitOffReplay(K, Arrays);
  if (!Other)
    return;
  Result.Analysis.reset();
  K = std::move(*Other);
  if (attempt())
    return;
  // The caller leaves room for what the runtime supplies.
  Marker *Inputs = findMarkers(*Outlined.Prologue.Body, Marker::Inputs).front();
  IRBuilder<> B(Inputs);
  SmallVector<Value *> Values(Inputs->values());
  Values.append(K.NumSupplied, ConstantPointerNull::get(B.getPtrTy()));
  createMarker(B, Marker::Inputs, Values);
  Inputs->eraseFromParent();
}

Expected<PlannedLoop> Planning::run() && {
  if (!K.Dense)
    splitChosenAccesses(K);
  std::unique_ptr<Refusal> Why = attempt();
  // A loop over blocks that lie apart leaves the rewrites to the loop within
  // one.
  auto LacksArray = [](const Access &A) { return A.Writes && !A.Base; };
  if (Why && !K.Dense && Result.Analysis &&
      none_of(Result.Analysis->Accesses, LacksArray) &&
      is_contained({Reason::CarriedValue, Reason::ComputedAddress,
                    Reason::ComputedInnerExit},
                   Why->reason())) {
    tryWithoutRarePaths();
    if (!Result.Chosen && Result.Analysis)
      if (SmallVector<Value *> Arrays = computedIndices(); !Arrays.empty())
        tryReplay(Arrays);
  }
  if (!Result.Chosen)
    return Error(std::move(Why));
  return std::move(Result);
}

Expected<PlannedLoop> spwave::planLoop(OutlinedLoop &Outlined,
                                       const PlanOptions &Options,
                                       StageDump &Dump) {
  return Planning(Outlined, Options, Dump).run();
}
