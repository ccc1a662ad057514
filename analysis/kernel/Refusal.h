//===- Refusal.h - Why a loop stays serial --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_REFUSAL_H
#define SPWAVE_ANALYSIS_KERNEL_REFUSAL_H

#include "llvm/IR/DebugLoc.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace spwave {

/// docs/refusals.md has an example of each.
enum class Reason : uint8_t {
  UnknownCall,
  VolatileOrAtomic,
  Unsupported,
  LocalArray,
  NoTripCount,
  FewIterations,
  Irreducible,
  TooLarge,
  TooManyLoops,
  CarriedValue,
  ComputedAddress,
  ComputedInnerExit,
  SameLocation,
  Independent,
  NotAffine,
  Dependent,
  CheapRecurrence,
  EarlyExit,
  Contraction,
  ConstantProduct,
  ConstantArgument,
  SignedZero,
  ReorderedSum,
  VectorizedSum,
  FastMath,
  LinkTime,
  UncheckedTarget,
  Disabled,
  Excluded,
  Sanitizer,
  Target,
  NotSparse,
};

class Refusal : public llvm::ErrorInfo<Refusal> {
public:
  static char ID;

  Refusal(Reason Why, llvm::DebugLoc Location, std::string Detail)
      : Why(Why), Location(std::move(Location)), Detail(std::move(Detail)) {}

  Reason reason() const { return Why; }
  /// The remark's name.
  llvm::StringRef tag() const;
  /// Where the cause is, if that is known.
  const llvm::DebugLoc &location() const { return Location; }

  void log(llvm::raw_ostream &OS) const override;
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

private:
  Reason Why;
  llvm::DebugLoc Location;
  std::string Detail;
};

llvm::Error refuse(Reason Why, const llvm::Instruction *Cause = nullptr,
                   std::string Detail = {});

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_REFUSAL_H
