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

enum class Reason : uint8_t {
#define REASON(Name, Cause, Remedy) Name,
#include "analysis/kernel/Reasons.def"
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

/// The refusal that \p E holds, or null if it is a success.
std::unique_ptr<Refusal> takeRefusal(llvm::Error E);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_REFUSAL_H
