//===- Plugin.cpp - Registers the pass with a compiler --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/LLVMCompat.h"
#include "pass/Annotations.h"
#include "pass/Pipeline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/ElimAvailExtern.h"

using namespace llvm;
using namespace spwave;

namespace {
/// Reports a mistake as one on the command line, and not as a crash.
struct OptionsChecker : cl::parser<std::string> {
  using parser::parser;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method)
  bool parse(cl::Option &Owner, StringRef, StringRef Text, std::string &Value) {
    Value = Text;
    Error Mistake = parseOptions(Text).takeError();
    return Mistake && Owner.error(toString(std::move(Mistake)));
  }
};
} // namespace

static cl::list<std::string, bool, OptionsChecker> DefaultOptions(
    "spwave-options", cl::value_desc("a;b"),
    cl::desc("The options of the spwave pass in a compiler's own pipeline"));

static bool parsePass(StringRef Name, ModulePassManager &Passes,
                      Placement Place) {
  if (Name == "spwave")
    Name = "spwave<>";
  bool Prints = Name.consume_front("print<spwave-dependences");
  if (!(Prints || Name.consume_front("spwave<")) || !Name.consume_back(">"))
    return false;
  Expected<Options> Chosen = parseOptions(Name);
  if (!Chosen)
    report_fatal_error(Chosen.takeError(), /*gen_crash_diag=*/false);
  if (Prints) {
    Passes.addPass(DependencePrinterPass(errs(), *Chosen, Place));
  } else {
    Passes.addPass(AnnotationsPass(*Chosen));
    Passes.addPass(SpWavePass(*Chosen, Place));
    Passes.addPass(AnnouncementPass(Place));
  }
  return true;
}

namespace {
struct LateEliminationPass : PassInfoMixin<LateEliminationPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    return EliminateAvailableExternallyPass().run(M, Analyses);
  }
  static bool isRequired() { return true; }
};
} // namespace

/// ThinLTO drops the bodies that it has imported from other files just before
/// SpWave's extension point. This puts that off until the end of \p Passes.
static void dropImportsHere(PassBuilder &Builder, ModulePassManager &Passes) {
  PassInstrumentationCallbacks *Hooks =
      Builder.getPassInstrumentationCallbacks();
  if (!Hooks)
    return;
  Hooks->registerShouldRunOptionalPassCallback([](StringRef Name, const Any &) {
    return Name != EliminateAvailableExternallyPass::name();
  });
  Passes.addPass(LateEliminationPass());
}

static void registerCallbacks(PassBuilder &Builder) {
  // The plugin may be named twice on one command line.
  ModulePassManager Probe;
  if (!errorToBool(Builder.parsePassPipeline(Probe, "spwave")))
    return;
  Builder.registerPipelineParsingCallback(
      [&](StringRef Name, ModulePassManager &Passes,
          ArrayRef<PassBuilder::PipelineElement>) {
        return parsePass(Name, Passes, Placement(Builder));
      });
  // A linker's pipelines have no start.
  auto Compiles = std::make_shared<bool>(false);
  auto Chosen = [] {
    return cantFail(parseOptions(join(DefaultOptions, ";")));
  };
  Builder.registerPipelineStartEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel) {
        *Compiles = true;
        Passes.addPass(AnnotationsPass(Chosen()));
      });
  Builder.registerOptimizerEarlyEPCallback(
      [=, &Builder](ModulePassManager &Passes, OptimizationLevel Level,
                    auto... Phase) {
        if (Level == OptimizationLevel::O0)
          return;
        Passes.addPass(
            SpWavePass(Chosen(), Placement(Builder, *Compiles, Phase...)));
        if (!*Compiles)
          dropImportsHere(Builder, Passes);
        // Without it, other loops would not be optimized as they were.
        Passes.addPass(RequireAnalysisPass<GlobalsAA, Module>());
      });
  Builder.registerOptimizerLastEPCallback([=,
                                           &Builder](ModulePassManager &Passes,
                                                     OptimizationLevel,
                                                     auto... Phase) {
    Passes.addPass(AnnouncementPass(Placement(Builder, *Compiles, Phase...)));
  });
  // The link of full LTO has neither of those, and only this after its inliner.
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [=, &Builder](ModulePassManager &Passes, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0)
          Passes.addPass(SpWavePass(Chosen(), Placement(Builder)));
        Passes.addPass(AnnouncementPass(Placement(Builder)));
      });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "SpWave", SPWAVE_VERSION, registerCallbacks};
}
