//===- Options.h - The options of the passes ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_OPTIONS_H
#define SPWAVE_PASS_OPTIONS_H

#include "analysis/plan/Plan.h"

#include <string>
#include <vector>

namespace spwave {

/// Shell patterns for the names of functions.
using NamePatterns = std::vector<std::string>;

/// Whether one of \p Patterns matches the symbol of \p F, or its qualified name
/// with or without template arguments.
bool matchesName(const NamePatterns &Patterns, const llvm::Function &F);

struct Options {
  std::string Text; ///< As they were given.
  PlanOptions Planning;
  NamePatterns Only, Skip;
  std::vector<std::string> Profiles;
  bool Measures = false, Advises = false;
};

/// Parses what stands between the brackets of `spwave<...>`.
llvm::Expected<Options> parseOptions(llvm::StringRef Text);

} // namespace spwave

#endif // SPWAVE_PASS_OPTIONS_H
