//===- Options.cpp - The options of the passes ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Options.h"
#include "transforms/offload/Ptx.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace spwave;

static SmallVector<std::string, 3> namesOf(const Function &F) {
  std::string Symbol = F.getName().str();
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return {Symbol};
  auto Take = [](char *Text) {
    std::unique_ptr<char, decltype(&std::free)> Owner(Text, std::free);
    return std::string(Text ? Text : "");
  };
  std::string Scope = Take(Parts.getFunctionDeclContextName(nullptr, nullptr));
  return {Symbol, Take(Parts.getFunctionName(nullptr, nullptr)),
          Scope + (Scope.empty() ? "" : "::") +
              Take(Parts.getFunctionBaseName(nullptr, nullptr))};
}

bool spwave::matchesName(const NamePatterns &Patterns, const Function &F) {
  return any_of(Patterns, [&](StringRef Text) {
    GlobPattern Pattern = cantFail(GlobPattern::create(Text));
    return any_of(namesOf(F),
                  [&](StringRef Name) { return Pattern.match(Name); });
  });
}

static bool addPattern(StringRef Text, NamePatterns &Patterns) {
  Patterns.push_back(Text.str());
  return !Text.empty() && !errorToBool(GlobPattern::create(Text).takeError());
}

static bool parseOption(StringRef Option, Options &Result) {
  if (Option.consume_front("isl-budget="))
    return !Option.getAsInteger(10, Result.Planning.IslBudget);
  if (Option.consume_front("only="))
    return addPattern(Option, Result.Only);
  if (Option.consume_front("skip="))
    return addPattern(Option, Result.Skip);
  if (Option.consume_front("profile=")) {
    if (!is_contained(Result.Profiles, Option))
      Result.Profiles.push_back(Option.str());
    return !Option.empty();
  }
  if (Option == "measure" || Option == "advise") {
    Result.Advises |= Option == "advise";
    return Result.Measures = true;
  }
  if (Option == "offload")
    return Result.Planning.Offloads = true;
  for (Family F : AllFamilies)
    if (Option == ("no-" + familyName(F)).str()) {
      Result.Planning.Disabled.push_back(F);
      return true;
    }
  return Option.empty();
}

Expected<Options> spwave::parseOptions(StringRef Text) {
  Options Result;
  Result.Text = Text;
  for (StringRef Option : split(Text, ';'))
    if (!parseOption(Option, Result))
      return createStringError(
          "invalid spwave option '" + Option +
          "'; expected measure, advise, offload, profile=FILE, only=PATTERN, "
          "skip=PATTERN, isl-budget=NUMBER, no-" +
          join(map_to_vector(AllFamilies, familyName), ", no-"));
  if (Result.Planning.Offloads && !canCompileToPtx())
    return createStringError("the spwave option 'offload' needs a compiler "
                             "that was built with LLVM's NVPTX back end");
  return Result;
}
