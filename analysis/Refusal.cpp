//===- Refusal.cpp - Why a loop stays serial ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/Refusal.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;
using namespace spwave;

char Refusal::ID;

namespace {
struct Wording {
  StringRef Tag, Sentence;
};
} // namespace

static Wording wordingOf(Reason Why) {
  switch (Why) {
  case Reason::UnknownCall:
    return {"UnknownCall",
            "it calls a function whose effects are unknown; define the "
            "function in this file, or move the call out of the loop"};
  case Reason::VolatileOrAtomic:
    return {"VolatileOrAtomic",
            "it has a volatile or atomic access, which must keep its order"};
  case Reason::Unsupported:
    return {"Unsupported",
            "it uses a construct that cannot run on another thread"};
  case Reason::LocalArray:
    return {"LocalArray",
            "it declares an array that cannot be given to each thread; make it "
            "smaller, or allocate it outside the loop"};
  case Reason::NoTripCount:
    return {"NoTripCount",
            "the number of iterations is not known when the loop starts; count "
            "from a start to a bound that the loop does not change"};
  case Reason::FewIterations:
    return {"FewIterations",
            "it has too few iterations to share among threads"};
  case Reason::Irreducible:
    return {"Irreducible", "a goto jumps into the middle of an inner loop"};
  case Reason::TooLarge:
    return {"TooLarge", "its body is too large to analyse; split the loop"};
  case Reason::TooManyLoops:
    return {"TooManyLoops", "its function has too many loops, so neither it "
                            "nor later ones are analysed; split the function"};
  case Reason::CarriedValue:
    return {"CarriedValue",
            "each iteration uses a variable that the one before it computed"};
  case Reason::ComputedAddress:
    return {"ComputedAddress", "an address depends on values that the loop "
                               "computes, so it cannot be known beforehand"};
  case Reason::ComputedInnerExit:
    return {"ComputedInnerExit",
            "an inner loop ends on values that the loop computes, so its "
            "accesses cannot be known beforehand"};
  case Reason::SameLocation:
    return {"SameLocation", "every iteration writes the same location; keep "
                            "that value in a local variable"};
  case Reason::Independent:
    return {"Independent", "its iterations are short, and depend on each other "
                           "only if its arrays overlap"};
  case Reason::NotAffine:
    return {"NotAffine", "a subscript or an inner bound is not a sum of "
                         "multiples of the loops' variables"};
  case Reason::Dependent:
    return {"Dependent", "its iterations may use each other's results in an "
                         "order that no wavefront can keep"};
  case Reason::CheapRecurrence:
    return {"CheapRecurrence",
            "most of its work is a floating-point sum or another recurrence, "
            "which must keep its order"};
  case Reason::EarlyExit:
    return {"EarlyExit", "it may be left before its last iteration"};
  case Reason::Contraction:
    return {"Contraction",
            "the compiler may fuse its products into sums as it likes, so a "
            "copy might round otherwise; use -ffp-contract=on or off"};
  case Reason::ConstantProduct:
    return {"ConstantProduct",
            "a product in a sum may become a constant in one copy, which would "
            "then round otherwise; use -ffp-contract=off"};
  case Reason::ConstantArgument:
    return {"ConstantArgument",
            "a math function may get a constant argument in one copy, which "
            "would then round otherwise; give the loop that supplies it "
            "'#pragma clang loop unroll(disable) vectorize(disable)'"};
  case Reason::SignedZero:
    return {"SignedZero",
            "fmin or fmax may return either of +0 and -0, and a copy might "
            "return the other; write the comparison out, as in a < b ? a : b"};
  case Reason::ReorderedSum:
    return {"ReorderedSum",
            "a pragma lets the vectorizer regroup a floating-point sum, and a "
            "copy might group it otherwise; remove the pragma"};
  case Reason::VectorizedSum:
    return {"VectorizedSum",
            "on this target a sum of products rounds otherwise where it is "
            "vectorized; use -ffp-contract=off"};
  case Reason::FastMath:
    return {"FastMath",
            "its vectors owe their speed to -ffast-math, which would give each "
            "number of threads its own answer; compile it without that option"};
  case Reason::LinkTime:
    return {"LinkTime", "it is left for link-time optimization; link with "
                        "-fuse-ld=lld and SpWave's flags"};
  case Reason::UncheckedTarget:
    return {"UncheckedTarget",
            "it is not known how this target rounds a * b + c; use "
            "-ffp-contract=off"};
  case Reason::Disabled:
    return {"Disabled", "a pass option has switched off its kind of loop"};
  case Reason::Excluded:
    return {"Excluded", "the source or a pass option excludes it"};
  case Reason::Sanitizer:
    return {"Sanitizer", "a sanitizer could not check it on other threads"};
  case Reason::Target:
    return {"Target",
            "the runtime library exists only for 64-bit, little-endian Linux"};
  case Reason::NotSparse:
    return {"NotSparse", "it is neither a sparse nor a numerical loop"};
  }
  llvm_unreachable("unknown reason");
}

StringRef Refusal::tag() const { return wordingOf(Why).Tag; }

void Refusal::log(raw_ostream &OS) const {
  OS << wordingOf(Why).Sentence;
  if (!Detail.empty())
    OS << " (" << Detail << ')';
}

Error spwave::refuse(Reason Why, const Instruction *Cause, std::string Detail) {
  return make_error<Refusal>(Why, Cause ? Cause->getDebugLoc() : DebugLoc(),
                             std::move(Detail));
}
