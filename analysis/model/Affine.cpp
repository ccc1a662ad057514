//===- Affine.cpp - Affine expressions with uninterpreted functions -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/model/Affine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Type.h"

using namespace llvm;
using namespace spwave;

int64_t Affine::factorOf(const Term &T) const {
  for (Part P : Parts)
    if (P.T == &T)
      return P.Factor;
  return 0;
}

Affine &Affine::assume(ArrayRef<unsigned> More) {
  for (unsigned Id : More)
    if (!is_contained(Assumed, Id))
      Assumed.push_back(Id);
  return *this;
}

Affine Affine::operator+(const Affine &Other) const {
  Affine Sum = *this;
  Sum.Constant += Other.Constant;
  for (Part P : Other.Parts) {
    auto *Place = partition_point(
        Sum.Parts, [&](Part Own) { return Own.T->Number < P.T->Number; });
    if (Place == Sum.Parts.end() || Place->T != P.T)
      Sum.Parts.insert(Place, P);
    else if (Place->Factor == -P.Factor)
      Sum.Parts.erase(Place);
    else
      Place->Factor += P.Factor;
  }
  return Sum.assume(Other.Assumed);
}

Affine Affine::operator*(int64_t Factor) const {
  Affine Product = *this;
  Product.Constant *= Factor;
  for (Part &P : Product.Parts)
    P.Factor *= Factor;
  if (Factor == 0)
    Product.Parts.clear();
  return Product;
}

std::optional<Affine> Affine::dividedBy(int64_t Divisor) const {
  Affine Quotient = *this;
  Quotient.Constant /= Divisor;
  for (Part &P : Quotient.Parts)
    P.Factor /= Divisor;
  return Quotient * Divisor == *this ? std::optional(Quotient) : std::nullopt;
}

Affine Affine::substituted(const Term &Old, const Affine &New) const {
  return *this + (New - Affine(Old)) * factorOf(Old);
}

bool Affine::isSmall() const {
  auto IsSmall = [](int64_t Number) { return isInt<28>(Number); };
  return IsSmall(Constant) &&
         all_of(Parts, [&](Part P) { return IsSmall(P.Factor); });
}

__int128 Affine::minimum() const {
  __int128 Sum = Constant;
  for (Part P : Parts)
    Sum +=
        static_cast<__int128>(P.Factor) * (P.Factor > 0 ? P.T->Min : P.T->Max);
  return Sum;
}

const Term *spwave::pointerIn(const Affine &Address) {
  auto Pointers = make_filter_range(
      Address.parts(), [](Affine::Part P) { return P.T->Ty->isPointerTy(); });
  return hasSingleElement(Pointers) && Pointers.begin()->Factor == 1
             ? Pointers.begin()->T
             : nullptr;
}
