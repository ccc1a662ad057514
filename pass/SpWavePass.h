//===- SpWavePass.h - The passes that the plugin registers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_SPWAVEPASS_H
#define SPWAVE_PASS_SPWAVEPASS_H

#include "analysis/Plan.h"

#include "llvm/IR/PassManager.h"

namespace spwave {

/// Gives each sparse loop that it can an inspector and an executor.
class SpWavePass : public llvm::PassInfoMixin<SpWavePass> {
public:
  explicit SpWavePass(PlanOptions Options = {}) : Options(std::move(Options)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);

private:
  PlanOptions Options;
};

/// Prints the dependence relations of each sparse loop, and changes nothing.
class DependencePrinterPass
    : public llvm::PassInfoMixin<DependencePrinterPass> {
public:
  DependencePrinterPass(llvm::raw_ostream &OS, PlanOptions Options)
      : OS(OS), Options(std::move(Options)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
  PlanOptions Options;
};

} // namespace spwave

#endif // SPWAVE_PASS_SPWAVEPASS_H
