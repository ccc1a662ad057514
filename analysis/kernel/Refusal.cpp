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
  StringRef Tag, Sentence;
};
} // namespace

static constexpr Wording Wordings[] = {
#define REASON(Name, Sentence) {#Name, Sentence},
#include "analysis/kernel/Reasons.def"
};

StringRef Refusal::tag() const { return Wordings[to_underlying(Why)].Tag; }

void Refusal::log(raw_ostream &OS) const {
  OS << Wordings[to_underlying(Why)].Sentence;
  if (!Detail.empty())
    OS << " (" << Detail << ')';
}

Error spwave::refuse(Reason Why, const Instruction *Cause, std::string Detail) {
  DebugLoc Where = Cause ? Cause->getDebugLoc() : DebugLoc();
  DebugLoc Own = inUserCode(Where);
  return make_error<Refusal>(Why, Own ? Own : Where, std::move(Detail));
}

std::unique_ptr<Refusal> spwave::takeRefusal(Error E) {
  std::unique_ptr<Refusal> Why;
  handleAllErrors(std::move(E),
                  [&](std::unique_ptr<Refusal> R) { Why = std::move(R); });
  return Why;
}
