//===- Polynomial.h - Offsets with run-time strides -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In `a[(i * ny + j) * nz + k]` the strides are known only at run time, so the
/// offset is not affine. It is a polynomial in *counters*, which number the
/// iterations of the loops in a nest, and *parameters*, which the nest does not
/// change.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_AFFINE_POLYNOMIAL_H
#define SPWAVE_ANALYSIS_AFFINE_POLYNOMIAL_H

#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <map>

namespace spwave {

/// Counter d belongs to the loop at depth d, and zero to the nest's own loop.
/// All higher symbols are parameters.
using Symbol = unsigned;
constexpr Symbol NumCounters = 6;

class Polynomial {
public:
  /// A product of symbols, in ascending order.
  using Monomial = llvm::SmallVector<Symbol, 4>;
  struct ByDegree {
    bool operator()(const Monomial &A, const Monomial &B) const {
      return A.size() != B.size() ? A.size() < B.size() : A < B;
    }
  };
  using Terms = std::map<Monomial, int64_t, ByDegree>;

  Polynomial(int64_t Constant = 0) { add({}, Constant); }
  Polynomial(const Monomial &Product, int64_t Factor) { add(Product, Factor); }
  static Polynomial of(Symbol S) { return {{S}, 1}; }

  /// No factor is zero. The last term has the highest degree.
  const Terms &terms() const { return Sum; }
  /// False once a factor or the number of terms has grown too large. The
  /// polynomial then means nothing, nor does any that is made from it.
  bool isValid() const { return Valid; }
  size_t degree() const { return Sum.empty() ? 0 : Sum.rbegin()->first.size(); }
  /// Whether the degree is at most one and the factors are small, so that the
  /// value fits 64 bits for parameters up to MaxParameter.
  bool isAffine() const;
  static constexpr int64_t MaxParameter = int64_t{1} << 36;
  bool isInvariant() const;
  int64_t constant() const;
  bool isNegativeConstant() const { return degree() == 0 && constant() < 0; }
  /// What \p S is multiplied by.
  Polynomial factorOf(Symbol S) const;

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const {
    return *this + Other * -1;
  }
  Polynomial operator*(const Polynomial &Other) const;
  bool operator==(const Polynomial &Other) const {
    return Valid && Other.Valid && Sum == Other.Sum;
  }

  /// Takes out multiples of \p Divisor, which must not be zero, and returns the
  /// quotient. That has a degree of at most one.
  Polynomial takeMultiplesOf(const Polynomial &Divisor);

private:
  void add(const Monomial &Product, int64_t Factor);

  Terms Sum;
  bool Valid = true;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_AFFINE_POLYNOMIAL_H
