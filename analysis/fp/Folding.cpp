//===- Folding.cpp - Operations that constants would change ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/fp/Rules.h"
#include "analysis/kernel/Refusal.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

static const APFloat *valueOf(const LateConstant &State) {
  const APFloat *Value = nullptr;
  return State.Only && match(State.Only, m_APFloat(Value)) ? Value : nullptr;
}

static bool isZeroOrOne(const LateConstant &State) {
  return State.Only &&
         match(State.Only, m_CombineOr(m_CombineOr(m_AnyZeroFP(), m_FPOne()),
                                       m_CombineOr(m_Zero(), m_One())));
}

bool spwave::mayBeRoundedEarly(Instruction &Product,
                               const LateConstants &Constants) {
  LateConstant Left = Constants.of(Product.getOperand(0)),
               Right = Constants.of(Product.getOperand(1));
  if (!Left.Possible || !Right.Possible)
    return false;
  const APFloat *A = valueOf(Left), *B = valueOf(Right);
  if (A && B)
    return APFloat(*A).multiply(*B, APFloat::rmNearestTiesToEven) &
           APFloat::opInexact;
  const APFloat *Factor = A ? A : B;
  return !Factor || !(Factor->isZero() || Factor->getExactInverse(nullptr));
}

bool spwave::isMultiplyAdd(const Value &V) {
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  return Call && is_contained({Intrinsic::fmuladd,
                               Intrinsic::experimental_constrained_fmuladd},
                              Call->getIntrinsicID());
}

// LLVM rounds a constant product that the processor would have fused, and fuses
// three constants where the processor cannot.
Error spwave::settleMultiplyAdd(Instruction &I, const Surroundings &Around,
                                Pin &Result) {
  if (!isMultiplyAdd(I))
    return Error::success();
  if (Around.Target.Architecture == FloatTarget::Unchecked)
    return refuse(Reason::UncheckedTarget, &I);
  FloatTarget::Fusing Fuses = Around.Target.fusing(I.getType());
  bool Strict = isa<ConstrainedFPIntrinsic>(I);
  if (Around.Inlines || isRelaxed(I) ||
      Around.Target.Architecture == FloatTarget::AArch64) {
    if (Strict || Fuses == FloatTarget::Fusing::Unknown)
      Result.HidesOperands = true;
    else
      Result.How =
          Fuses == FloatTarget::Fusing::Always ? Pin::Fused : Pin::Unfused;
  }
  if (isRelaxed(I))
    return Error::success();

  const LateConstants &Constants = Around.Constants();
  bool Folds = Fuses == FloatTarget::Fusing::Never || Strict;
  if (mayBeRoundedEarly(I, Constants) &&
      (!Folds || Constants.of(I.getOperand(2)).Possible))
    return refuse(Reason::ConstantProduct, &I);
  return Error::success();
}

/// The name that the function which \p Call calls has for `double`.
static StringRef functionOf(const CallBase &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  if (Name.consume_front("llvm.")) {
    Name.consume_front("experimental.constrained.");
    return Name.split('.').first;
  }
  return Call.getArgOperand(0)->getType()->isDoubleTy() ? Name
                                                        : Name.drop_back();
}

/// Whether IEEE 754 or the processor defines the result of \p Call.
static bool isExact(const CallBase &Call) {
  static constexpr std::array Exact = {
      "arithmetic", "canonicalize", "ceil",       "copysign", "fabs",
      "fadd",       "fdim",         "fdiv",       "floor",    "fma",
      "fmax",       "fmin",         "fmod",       "fmul",     "fmuladd",
      "fpext",      "fptrunc",      "frem",       "frexp",    "fsub",
      "ldexp",      "logb",         "masked",     "maximum",  "maximumnum",
      "maxnum",     "minimum",      "minimumnum", "minnum",   "nearbyint",
      "nextafter",  "nexttoward",   "remainder",  "rint",     "round",
      "roundeven",  "scalbn",       "sqrt",       "trunc",    "vector"};
  return Call.getCalledFunction()->isTargetIntrinsic() ||
         is_contained(Exact, functionOf(Call));
}

static bool isInexactFunction(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration() || Call->isNoBuiltin() ||
      Call->arg_empty() ||
      !Call->getArgOperand(0)->getType()->isFPOrFPVectorTy() ||
      Call->getType()->isIntOrIntVectorTy())
    return false;
  return (canConstantFoldCallTo(Call, Callee) || functionOf(*Call) == "pow") &&
         !isExact(*Call);
}

/// LLVM folds a call by calling the `double` function of its own math library.
static bool foldsAsItRuns(const CallBase &Call, const FloatTarget &Target) {
  return Target.IsHost &&
         Call.getArgOperand(0)->getType()->getScalarType()->isDoubleTy() &&
         !is_contained({"exp2", "exp10", "powi"}, functionOf(Call));
}

/// Whether \p V is not yet a constant, and may become one.
static bool isLate(Value *V, const LateConstants &Constants) {
  return !isa<Constant>(V) && Constants.of(V).Possible;
}

/// Whether a power may become a product, a quotient, a root or an exponential.
static bool mayBeReplaced(const CallBase &Power, const Surroundings &Around) {
  const LateConstants &Constants = Around.Constants();
  auto MayBeSpecial = [&](Value *V) {
    return isLate(V, Constants) && !isZeroOrOne(Constants.of(V));
  };
  Value *Base = Power.getArgOperand(0), *Exponent = Power.getArgOperand(1);
  // This one is a root as soon as its base is known to be finite.
  if (match(Exponent, m_SpecificFP(0.5)))
    return isLate(Base, Constants);
  return MayBeSpecial(Exponent) ||
         (!isa<Constant>(Exponent) && functionOf(Power) == "pow" &&
          MayBeSpecial(Base));
}

Error spwave::settleLibraryCall(Instruction &I, const Surroundings &Around,
                                Pin &Result) {
  if (!isa<CallBase>(I))
    return Error::success();
  auto &Call = cast<CallBase>(I);
  // Once its helper is inlined, this may turn out to be such a function.
  if (!Call.getCalledFunction()) {
    Result.HidesOperands = !Around.Candidate;
    return Error::success();
  }
  // Its results would depend on where each thread's vectors start.
  if (Around.contains(I) && Around.Library.isFunctionVectorizable(
                                Call.getCalledFunction()->getName()))
    return refuse(Reason::Unsupported, &I, "a vector math library");
  if (!isInexactFunction(Call))
    return Error::success();

  const LateConstants &Constants = Around.Constants();
  auto IsLate = [&](Value *V) {
    return !isa<MetadataAsValue>(V) && isLate(V, Constants);
  };
  Result.HidesOperands = Around.Inlines || any_of(Call.args(), IsLate);
  if (isRelaxed(I))
    return Error::success();
  bool Folds =
      any_of(Call.args(), IsLate) && all_of(Call.args(), [&](Value *V) {
        return !isa<Argument, Instruction>(V) || IsLate(V);
      });
  if ((Folds && !foldsAsItRuns(Call, Around.Target) &&
       !isZeroOrOne(Constants.of(&I))) ||
      (functionOf(Call).starts_with("pow") && mayBeReplaced(Call, Around)))
    return refuse(Reason::ConstantArgument, &I, functionOf(Call).str());
  return Error::success();
}
