//===- Remarks.cpp - Tells the user what became of a loop -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Remarks.h"

#include "analysis/Refusal.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace spwave;

static constexpr const char *PassName = "spwave";

void spwave::remarkTransformed(const Loop &L, const Plan &P, unsigned Copy) {
  OptimizationRemark Remark(PassName, "Parallelized", L.getStartLoc(),
                            L.getHeader());
  ArrayPlan::Treatment How = P.inspection();
  StringRef Form = How == ArrayPlan::Traced      ? "traced"
                   : How == ArrayPlan::Segmented ? "segments"
                                                 : "direct";
  Remark << "loop parallelized as wavefronts (inspector: "
         << ore::NV("Inspector", Form);
  if (Copy)
    Remark << ", copy: " << ore::NV("Copy", Copy);
  Remark << ")" << ore::setExtraArgs();
  for (const std::string &Property : P.Verified.properties())
    Remark << ore::NV("Verifies", Property);
  OptimizationRemarkEmitter(L.getHeader()->getParent()).emit(Remark);
}

void spwave::remarkRefused(const Loop &L, Error Why) {
  handleAllErrors(std::move(Why), [&](const Refusal &R) {
    OptimizationRemarkMissed Remark(PassName, R.tag(), L.getStartLoc(),
                                    L.getHeader());
    Remark << "loop stays serial: " << ore::NV("Reason", R.message());
    if (const DebugLoc &Cause = R.location(); Cause && Cause.getLine())
      Remark << "; see " << ore::NV("Cause", Cause);
    OptimizationRemarkEmitter(L.getHeader()->getParent()).emit(Remark);
  });
}
