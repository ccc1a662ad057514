//===- Plugin.cpp - The entry point of libSpWave.so -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/SpWavePass.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace spwave;

static bool parseOption(StringRef Option, PlanOptions &Options) {
  if (Option.consume_front("isl-budget="))
    return !Option.getAsInteger(10, Options.IslBudget);
  for (Family F : AllFamilies)
    if (Option == ("no-" + familyName(F)).str()) {
      Options.Disabled.push_back(F);
      return true;
    }
  return Option.empty();
}

/// Parses what stands between the brackets of `spwave<...>`.
static Expected<PlanOptions> parseOptions(StringRef Text) {
  PlanOptions Options;
  for (StringRef Option : split(Text, ';'))
    if (!parseOption(Option, Options))
      return createStringError(
          "invalid spwave option '" + Option +
          "'; expected isl-budget=NUMBER, no-" +
          join(map_to_vector(AllFamilies, familyName), ", no-"));
  return Options;
}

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

static cl::opt<std::string, false, OptionsChecker> DefaultOptions(
    "spwave-options", cl::value_desc("a;b"),
    cl::desc("The options of the spwave pass in a compiler's own pipeline"));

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
      Passes.addPass(SpWavePass(cantFail(parseOptions(DefaultOptions))));
  });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "SpWave", SPWAVE_VERSION, registerCallbacks};
}
