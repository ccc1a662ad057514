//===- FloatTarget.h - What becomes of arithmetic after this pass ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_FP_FLOATTARGET_H
#define SPWAVE_ANALYSIS_FP_FLOATTARGET_H

#include <cstdint>

namespace llvm {
class Function;
class TargetMachine;
class Type;
} // namespace llvm

namespace spwave {

/// The compilation that the pass is part of.
struct Compilation {
  const llvm::TargetMachine *Machine = nullptr; ///< May be null.
  /// The module will be optimized again when it is linked.
  bool BeforeLinkTime = false;
};

/// How the back end compiles the floating-point code of one function.
struct FloatTarget {
  enum Kind : uint8_t { X86, AArch64, Unchecked };
  enum class Fusing : uint8_t { Never, Always, Unknown };

  FloatTarget(const llvm::Function &F, const Compilation &Around);

  /// What becomes of an fmuladd of type \p Ty.
  Fusing fusing(const llvm::Type *Ty) const;

  Kind Architecture = Unchecked;
  bool HasFMA = true;
  /// To widen one half-precision number, it widens the rest of its register
  /// too.
  bool WidensHalvesInGroups = false;
  /// Under -ffp-contract=fast the back end ignores flags and pragmas.
  bool ContractsAll = false;
  /// The compiler itself runs on the target, and so has its math library.
  bool IsHost = false;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_FP_FLOATTARGET_H
