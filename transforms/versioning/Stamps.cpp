//===- Stamps.cpp - Tells apart the copies of a helper --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The original loop calls whichever copy of an inline function the linker
/// keeps, while the executor has inlined this file's. Another file may have
/// compiled it with -march=native or -ffast-math. So a hash of how this copy
/// rounds goes just before its code, and the runtime looks for that before the
/// one that is called.
///
//===----------------------------------------------------------------------===//

#include "transforms/versioning/Descriptor.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace spwave;

/// All that decides what becomes of the arithmetic of \p F.
static std::string describeRounding(Function &F, const Compilation &Around,
                                    const TargetLibraryInfo &Library) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << F.getName() << FloatTarget(F, Around).ContractsAll
     << (Around.Machine ? static_cast<int>(Around.Machine->getOptLevel()) : 0)
     << F.hasOptSize() << F.hasProfileData();
  for (Attribute A : F.getAttributes().getFnAttrs())
    if (A.isStringAttribute())
      OS << A.getAsString();
  for (Instruction &I : instructions(F)) {
    if (!isa<FPMathOperator>(I))
      continue;
    OS << ' ' << I.getOpcodeName() << I.getFastMathFlags();
    if (const auto *Call = dyn_cast<CallBase>(&I)) {
      StringRef Name = Call->getCalledOperand()->getName();
      OS << Name << Library.isFunctionVectorizable(Name);
    }
  }
  return Text;
}

SmallVector<StampedHelper>
spwave::stampHelpers(const Pins &Chosen, const Compilation &Around,
                     FunctionAnalysisManager &Analyses) {
  return map_to_vector(Chosen.Replaceable, [&](Function *Helper) {
    uint64_t Hash = xxh3_64bits(describeRounding(
        *Helper, Around, Analyses.getResult<TargetLibraryAnalysis>(*Helper)));
    // The padding keeps the code aligned.
    SmallVector<uint64_t> Words(
        std::max<uint64_t>(Helper->getAlign().valueOrOne().value(), 16) / 8,
        Hash);
    if (!Helper->hasPrefixData())
      Helper->setPrefixData(
          ConstantDataArray::get(Helper->getContext(), Words));
    return StampedHelper{Helper, Hash};
  });
}
