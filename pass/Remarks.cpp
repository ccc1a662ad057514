//===- Remarks.cpp - Tells the user what became of a loop -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Remarks.h"

#include "analysis/kernel/SourceNames.h"
#include "analysis/plan/Plan.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using namespace spwave;

static constexpr const char *PassName = "spwave";
/// Its remarks are no verdicts on whether a loop runs in parallel.
static constexpr const char *OffloadName = "spwave-offload";

StringRef spwave::methodOf(const Plan &P) {
  switch (P.families().front()) {
  case Family::Wavefronts:
    return "as wavefronts";
  case Family::Independent:
    return "as independent iterations";
  case Family::Reductions:
    return "as a reduction";
  case Family::Privatization:
    return cast<TiledPlan>(P).hasCursors() ? "with private cursors"
                                           : "with private histograms";
  case Family::Fission:
    return "by splitting off its recurrence";
  case Family::Nests:
    return P.steps() && P.steps()->Pipelined ? "as a pipeline of tiles"
                                             : "as independent tiles";
  }
  llvm_unreachable("unknown family");
}

static StringRef inspectorOf(const Plan &P) {
  if (isa<TiledPlan>(P))
    return "none";
  ArrayPlan::Treatment How = P.inspection();
  return How == ArrayPlan::Traced      ? "traced"
         : How == ArrayPlan::Segmented ? "segments"
                                       : "direct";
}

/// Names the user's call of a loop that lies in a system header.
static void addCaller(DiagnosticInfoOptimizationBase &Remark, const Loop &L) {
  if (DebugLoc Call = callerOf(L))
    Remark << "; called from " << ore::NV("Caller", Call);
}

void spwave::remarkTransformed(const Loop &L, const Plan &P, unsigned Copy) {
  OptimizationRemark Remark(PassName, "Parallelized", startOf(L),
                            L.getHeader());
  Remark << "loop parallelized " << methodOf(P)
         << " (inspector: " << ore::NV("Inspector", inspectorOf(P));
  if (const Steps *Cut = P.steps()) {
    if (Cut->Skew)
      Remark << ", skew: " << ore::NV("Skew", Cut->Skew);
    if (Cut->RowLanes > 1)
      Remark << ", rows in lockstep: " << ore::NV("Rows", Cut->RowLanes);
    if (Cut->ColumnLanes > 1)
      Remark << ", columns in lockstep: "
             << ore::NV("Columns", Cut->ColumnLanes);
  }
  if (P.K.Replay)
    Remark << ", with a replay";
  if (Copy)
    Remark << ", copy: " << ore::NV("Copy", Copy);
  Remark << ")";
  addCaller(Remark, L);
  Remark << ore::setExtraArgs();
  for (Family F : P.families())
    Remark << ore::NV("Family", familyName(F));
  for (const std::string &Property : P.properties())
    Remark << ore::NV("Verifies", Property);
  if (L.getHeader()->getContext().getLLVMRemarkStreamer())
    for (const std::string &Relation : simplifiedRelations(P))
      Remark << ore::NV("Relation", Relation);
  OptimizationRemarkEmitter(L.getHeader()->getParent()).emit(Remark);
}

static void remarkMissed(const char *Pass, StringRef Outcome, const Loop &L,
                         const Refusal &Why) {
  OptimizationRemarkMissed Remark(Pass, Why.tag(), startOf(L), L.getHeader());
  Remark << Outcome << ore::NV("Reason", Why.message());
  if (const DebugLoc &Cause = Why.location(); Cause && Cause.getLine())
    Remark << "; see " << ore::NV("Cause", Cause);
  addCaller(Remark, L);
  OptimizationRemarkEmitter(L.getHeader()->getParent()).emit(Remark);
}

void spwave::remarkRefused(const Loop &L, const Refusal &Why) {
  remarkMissed(PassName, "loop stays serial: ", L, Why);
}

void spwave::remarkOffloaded(const Loop &L, const OffloadPlan &Device) {
  constexpr std::array Items = {"level sets of iterations", "iterations",
                                "iterations of two loops", "hyperplanes"};
  OptimizationRemark Remark(OffloadName, "Offloaded", startOf(L),
                            L.getHeader());
  Remark << "loop can run on a device, by "
         << ore::NV("Items", Items[Device.Items])
         << (Device.Packed.empty() ? "" : ", from a tape");
  addCaller(Remark, L);
  OptimizationRemarkEmitter(L.getHeader()->getParent()).emit(Remark);
}

void spwave::remarkNotOffloaded(const Loop &L, const Refusal &Why) {
  remarkMissed(OffloadName, "loop stays on the CPU: ", L, Why);
}
