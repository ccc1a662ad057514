//===- Pin.h - Leaves LLVM no choice of how to round ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_FP_PIN_H
#define SPWAVE_ANALYSIS_FP_PIN_H

#include "llvm/ADT/MapVector.h"

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace spwave {

/// How to rewrite an operation that LLVM could give several results, so that it
/// has one.
struct Pin {
  enum Kind : uint8_t {
    Plain,        ///< It only loses its fast-math flags, as all kinds do.
    Fused,        ///< An fmuladd becomes an fma.
    Unfused,      ///< An fmuladd becomes a product and a sum.
    FusesLeft,    ///< A sum and the product on its left become an fma.
    FusesRight,   ///< The same for the product on its right.
    Reciprocal,   ///< A quotient becomes a product with one over the divisor.
    FirstIfEqual, ///< An extremum of equal operands is the first.
    LastIfEqual,  ///< The same for the second, which is not a NaN.
  };

  bool changesCode() const { return How != Plain || HidesOperands || Rounds; }

  Kind How = Plain;
  /// The optimizer must not see that an operand is a constant.
  bool HidesOperands = false;
  /// The result must be rounded before it is used.
  bool Rounds = false;
  /// Its fast-math flags cannot change its value, so it needs no pin at all.
  bool KeepsFlags = false;
  /// The original loop needs the pin too, and not only its copies.
  bool InOriginal = false;
};

using FunctionPins = llvm::MapVector<llvm::Instruction *, Pin>;

/// The pins of a loop and of its helpers.
struct Pins {
  /// Has an entry for each helper, even if it needs no pin.
  llvm::MapVector<llvm::Function *, FunctionPins> ByFunction;
  /// The helpers whose results depend on which file's copy the linker keeps.
  llvm::SmallVector<llvm::Function *, 0> Replaceable;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_FP_PIN_H
