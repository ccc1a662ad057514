//===- Polynomial.cpp - Offsets with run-time strides ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/affine/Polynomial.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace spwave;

static constexpr size_t MaxTerms = 48, MaxDegree = 6;

void Polynomial::add(const Monomial &Product, int64_t Factor) {
  Valid &=
      isInt<48>(Factor) && Product.size() <= MaxDegree && Sum.size() < MaxTerms;
  if (!Valid)
    return;
  int64_t Total = Sum[Product] += Factor;
  Valid = isInt<48>(Total);
  if (Total == 0)
    Sum.erase(Product);
}

bool Polynomial::isAffine() const {
  return Valid && all_of(Sum, [](const auto &Term) {
           return Term.first.empty() ||
                  (Term.first.size() == 1 && isInt<20>(Term.second));
         });
}

bool Polynomial::isInvariant() const {
  return all_of(make_first_range(Sum), [](const Monomial &Product) {
    return Product.empty() || Product.front() >= NumCounters;
  });
}

int64_t Polynomial::constant() const {
  return !Sum.empty() && Sum.begin()->first.empty() ? Sum.begin()->second : 0;
}

Polynomial Polynomial::factorOf(Symbol S) const {
  Polynomial Result;
  Result.Valid = Valid;
  for (const auto &[Product, Factor] : Sum)
    if (Monomial Rest = Product; is_contained(Rest, S)) {
      Rest.erase(find(Rest, S));
      Result.add(Rest, Factor);
    }
  return Result;
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Result = *this;
  Result.Valid &= Other.Valid;
  for (const auto &[Product, Factor] : Other.Sum)
    Result.add(Product, Factor);
  return Result;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Result;
  Result.Valid = Valid && Other.Valid;
  for (const auto &[Left, LeftFactor] : Sum)
    for (const auto &[Right, RightFactor] : Other.Sum) {
      Monomial Product;
      std::ranges::merge(Left, Right, std::back_inserter(Product));
      int64_t Factor = 0;
      Result.Valid &= !MulOverflow(LeftFactor, RightFactor, Factor);
      Result.add(Product, Factor);
    }
  return Result;
}

Polynomial Polynomial::takeMultiplesOf(const Polynomial &Divisor) {
  const auto &[Lead, Unit] = *Divisor.Sum.rbegin();
  // A number is divided to the nearest multiple: a[i][j - 1] stays in row i.
  auto Times = [&](int64_t Factor) {
    if (Lead.empty())
      return divideFloorSigned(2 * Factor + Unit - 1, 2 * Unit);
    return Factor % Unit == 0 ? Factor / Unit : 0;
  };
  Polynomial Quotient;
  while (Valid) {
    auto Term = find_if(reverse(Sum), [&](const auto &Term) {
      return Term.first.size() <= Lead.size() + 1 &&
             std::ranges::includes(Term.first, Lead) && Times(Term.second);
    });
    if (Term == Sum.rend())
      break;
    Monomial Rest;
    std::ranges::set_difference(Term->first, Lead, std::back_inserter(Rest));
    Polynomial Part(Rest, Times(Term->second));
    Quotient = Quotient + Part;
    *this = *this - Part * Divisor;
  }
  return Quotient;
}
