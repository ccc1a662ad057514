//===- SpWavePass.h - The passes that the plugin registers ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_SPWAVEPASS_H
#define SPWAVE_PASS_SPWAVEPASS_H

#include "pass/Options.h"
#include "pass/Pipeline.h"

#include "llvm/IR/PassManager.h"

namespace spwave {

/// Gives each loop that it can an executor, and an inspector if it needs one.
class SpWavePass : public llvm::PassInfoMixin<SpWavePass> {
public:
  SpWavePass(Options Chosen, Pipeline Place)
      : Chosen(std::move(Chosen)), Place(Place) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);

private:
  Options Chosen;
  Pipeline Place;
};

/// Warns the runtime of sandboxes. It runs last, so that it changes no decision
/// of the optimizer's.
class AnnouncementPass : public llvm::PassInfoMixin<AnnouncementPass> {
public:
  explicit AnnouncementPass(Pipeline Place) : Place(Place) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  Pipeline Place;
};

/// Prints the plan or the refusal for each candidate loop, and changes nothing.
class DependencePrinterPass
    : public llvm::PassInfoMixin<DependencePrinterPass> {
public:
  DependencePrinterPass(llvm::raw_ostream &OS, Options Chosen, Pipeline Place)
      : OS(OS), Chosen(std::move(Chosen)), Place(Place) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  static bool isRequired() { return true; }

private:
  llvm::raw_ostream &OS;
  Options Chosen;
  Pipeline Place;
};

} // namespace spwave

#endif // SPWAVE_PASS_SPWAVEPASS_H
