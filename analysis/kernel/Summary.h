//===- Summary.h - Calls that stay in a kernel ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A helper that is large, or is in another file, is not inlined. Its call
/// stays in the kernel, and is preceded by its *summary*: a copy of the helper
/// that only computes addresses, and has a SummaryAccess for each run of bytes
/// that it reads or writes. Analyses and inspectors see the summary. Executors
/// skip it, and make the call.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_SUMMARY_H
#define SPWAVE_ANALYSIS_KERNEL_SUMMARY_H

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace spwave {

/// Stands for accesses that a helper makes.
class SummaryAccess : public llvm::CallInst {
public:
  static constexpr llvm::StringLiteral CalleeName = "spwave.access";

  llvm::Value *pointer() const { return getArgOperand(0); }
  llvm::Value *bytes() const { return getArgOperand(1); }
  bool writes() const { return flag(2); }
  /// Whether the helper is passed the array, and so can be passed a copy.
  bool isPassed() const { return flag(3); }

  static bool classof(const llvm::Value *V) {
    const auto *Call = llvm::dyn_cast<llvm::CallInst>(V);
    return Call && Call->getCalledOperand()->getName() == CalleeName;
  }

private:
  bool flag(unsigned Index) const {
    return llvm::cast<llvm::ConstantInt>(getArgOperand(Index))->isOne();
  }
};

/// Metadata on the branch that leads into a summary.
constexpr llvm::StringLiteral SummaryTag = "spwave.summary";

/// Metadata on the call, which starts the block after its summary. It has an
/// integer for each SummarisedField.
constexpr llvm::StringLiteral SummarisedTag = "spwave.summarised";
enum class SummarisedField : uint8_t { Cost, SetsErrno };

inline bool isSummarised(const llvm::Instruction &I) {
  return llvm::isa<llvm::CallInst>(I) && I.hasMetadata(SummarisedTag);
}

inline uint64_t fieldOf(const llvm::Instruction &Call, SummarisedField Field) {
  return llvm::mdconst::extract<llvm::ConstantInt>(
             Call.getMetadata(SummarisedTag)
                 ->getOperand(static_cast<unsigned>(Field)))
      ->getZExtValue();
}

/// The attribute of a function whose body, even in another file's module, is
/// the one that calls of it run.
constexpr llvm::StringLiteral DefinitionTag = "spwave-definition";

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_SUMMARY_H
