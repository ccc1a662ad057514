//===- Refusal.cpp - Why a loop stays serial ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Refusal.h"
#include "analysis/kernel/SourceNames.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;
using namespace spwave;

char Refusal::ID;

namespace {
struct Wording {
  StringRef Tag, Cause, Remedy;
};
} // namespace

static constexpr Wording Wordings[] = {
#define REASON(Name, Cause, Remedy) {#Name, Cause, Remedy},
#include "analysis/kernel/Reasons.def"
};

StringRef Refusal::tag() const { return Wordings[to_underlying(Why)].Tag; }

void Refusal::log(raw_ostream &OS) const {
  const Wording &Words = Wordings[to_underlying(Why)];
  OS << Words.Cause;
  if (!Detail.empty())
    OS << " (" << Detail << ')';
  if (!Words.Remedy.empty())
    OS << "; " << Words.Remedy;
}

Error spwave::refuse(Reason Why, const Instruction *Cause, std::string Detail) {
  return make_error<Refusal>(Why, locationOf(Cause), std::move(Detail));
}

std::unique_ptr<Refusal> spwave::takeRefusal(Error E) {
  std::unique_ptr<Refusal> Why;
  handleAllErrors(std::move(E),
                  [&](std::unique_ptr<Refusal> R) { Why = std::move(R); });
  return Why;
}
