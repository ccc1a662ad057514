//===- Plugin.cpp - The entry point of libSpWave.so -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/SpWavePass.h"

#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace spwave;

/// Parses what stands between the brackets of `spwave<...>`.
static Expected<PlanOptions> parseOptions(StringRef Text) {
  PlanOptions Options;
  for (StringRef Option : split(Text, ';')) {
    StringRef Value = Option;
    if (!Option.empty() && (!Value.consume_front("isl-budget=") ||
                            Value.getAsInteger(10, Options.IslBudget)))
      return createStringError("invalid spwave option '" + Option +
                               "'; expected isl-budget=NUMBER");
  }
  return Options;
}

static bool parsePass(StringRef Name, ModulePassManager &Passes,
                      ArrayRef<PassBuilder::PipelineElement>) {
  if (Name == "spwave")
    Name = "spwave<>";
  bool Prints = Name.consume_front("print<spwave-dependences");
  if (!(Prints || Name.consume_front("spwave<")) || !Name.consume_back(">"))
    return false;
  Expected<PlanOptions> Options = parseOptions(Name);
  if (!Options)
    reportFatalUsageError(Options.takeError());
  if (Prints)
    Passes.addPass(DependencePrinterPass(errs(), *Options));
  else
    Passes.addPass(SpWavePass(*Options));
  return true;
}

static void registerCallbacks(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(parsePass);
  Builder.registerOptimizerEarlyEPCallback([](ModulePassManager &Passes,
                                              OptimizationLevel Level,
                                              ThinOrFullLTOPhase) {
    if (Level != OptimizationLevel::O0)
      Passes.addPass(SpWavePass());
  });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "SpWave", SPWAVE_VERSION, registerCallbacks};
}
