//===- Pipeline.h - The passes that the plugin registers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_PIPELINE_H
#define SPWAVE_PASS_PIPELINE_H

#include "pass/Options.h"
#include "pass/Placement.h"

#include "llvm/IR/PassManager.h"

namespace spwave {

/// Gives each loop that it can an executor, and an inspector if it needs one.
class SpWavePass : public llvm::PassInfoMixin<SpWavePass> {
public:
  SpWavePass(Options Chosen, Placement Place)
      : Chosen(std::move(Chosen)), Place(Place) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);

private:
  Options Chosen;
  Placement Place;
};

/// Warns the runtime of sandboxes. It runs last, so that it changes no decision
/// of the optimizer's.
class AnnouncementPass : public llvm::PassInfoMixin<AnnouncementPass> {
public:
  explicit AnnouncementPass(Placement Place) : Place(Place) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  Placement Place;
};

/// Prints the plan or the refusal for each candidate loop, and changes nothing.
class DependencePrinterPass
    : public llvm::PassInfoMixin<DependencePrinterPass> {
public:
  DependencePrinterPass(llvm::raw_ostream &OS, Options Chosen, Placement Place)
      : OS(OS), Chosen(std::move(Chosen)), Place(Place) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
  Options Chosen;
  Placement Place;
};

} // namespace spwave

#endif // SPWAVE_PASS_PIPELINE_H
