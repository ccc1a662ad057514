//===- Affine.h - Affine expressions with uninterpreted functions ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The language of dependence relations (Venkat et al., section II-A). Values
/// are mathematical integers, and addresses count bytes. The address of
/// `x[col[j]]` is `x + 8 * L`, where the term L is the load at `col + 4 * j`.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_MODEL_AFFINE_H
#define SPWAVE_ANALYSIS_MODEL_AFFINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace llvm {
class LoadInst;
class Type;
class Value;
} // namespace llvm

namespace spwave {

struct Term;

class Affine {
public:
  struct Part {
    const Term *T;
    int64_t Factor;

    bool operator==(const Part &) const = default;
  };

  Affine(int64_t Constant = 0) : Constant(Constant) {}
  explicit Affine(const Term &T) : Parts{{&T, 1}} {}

  int64_t constant() const { return Constant; }
  /// In the order in which the terms were made. No factor is zero.
  llvm::ArrayRef<Part> parts() const { return Parts; }
  bool isConstant() const { return Parts.empty(); }
  int64_t factorOf(const Term &T) const;

  /// The expression equals what the IR computes only if these hold. They are
  /// positions in IndexModel::assumptions(), and take no part in comparisons.
  llvm::ArrayRef<unsigned> assumptions() const { return Assumed; }
  Affine &assume(llvm::ArrayRef<unsigned> More);

  Affine operator+(const Affine &Other) const;
  Affine operator-(const Affine &Other) const { return *this + Other * -1; }
  Affine operator*(int64_t Factor) const;
  /// Returns nothing unless every number in the expression is a multiple.
  std::optional<Affine> dividedBy(int64_t Divisor) const;
  Affine substituted(const Term &Old, const Affine &New) const;
  bool operator==(const Affine &Other) const {
    return Constant == Other.Constant && Parts == Other.Parts;
  }

  /// Whether all numbers are so small that a product of two cannot overflow.
  bool isSmall() const;
  /// Bounds that follow from the types of the terms alone.
  __int128 minimum() const;
  __int128 maximum() const { return -(*this * -1).minimum(); }

private:
  int64_t Constant = 0;
  llvm::SmallVector<Part, 3> Parts;
  llvm::SmallVector<unsigned, 2> Assumed;
};

/// An integer or pointer that is not an affine function of other terms.
struct Term {
  enum Kind : uint8_t {
    Iteration,
    Input, ///< The same in all iterations.
    Local, ///< The variable of an inner loop, or anything else not understood.
    Load, ///< An uninterpreted function: index data, identified by its address.
  };

  Kind What;
  unsigned Number;
  llvm::Type *Ty;
  int64_t Min, Max;
  llvm::Value *Value = nullptr; ///< Null for a load.
  Affine Address = {};
  /// The kernel's instructions for a load. There may be none.
  llvm::SmallVector<llvm::LoadInst *, 2> Loads = {};
};

/// The one pointer that \p Address adds an offset to, or null.
const Term *pointerIn(const Affine &Address);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_MODEL_AFFINE_H
