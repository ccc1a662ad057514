//===- Sites.h - Chooses and describes what is measured ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_SITES_H
#define SPWAVE_PASS_SITES_H

#include "analysis/kernel/Refusal.h"
#include "transforms/instrument/Probes.h"
#include "transforms/versioning/Descriptor.h"

#include "llvm/IR/PassManager.h"

namespace spwave {

/// What has become of a candidate.
struct Verdict {
  LoopName Name;
  std::optional<Refusal> Refused;
  llvm::StringRef Method = {}; ///< If it is not refused.
};

using Verdicts = llvm::DenseMap<const llvm::Loop *, Verdict>;

/// No loop of \p F may have been versioned yet. Returns nothing if \p F needs
/// no probes.
std::optional<MeasuredFunction>
findSites(llvm::Function &F, const Verdicts &Decided, bool Advises,
          llvm::FunctionAnalysisManager &Analyses);

/// With no copy number and no id.
LoopName nameOf(const llvm::Loop &L);

} // namespace spwave

#endif // SPWAVE_PASS_SITES_H
