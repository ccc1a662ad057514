//===- AffinePrinter.cpp - Expressions as a programmer would write them ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/model/AffinePrinter.h"
#include "analysis/kernel/SourceNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/FormatVariadic.h"
#include <numeric>

using namespace llvm;
using namespace spwave;

std::string spwave::describe(Value *Input, const Kernel &K) {
  auto *Arg = dyn_cast<Argument>(Input);
  if (!Arg)
    return Input->hasName() ? sourceName(Input) : "constant";
  const std::string &Name = K.Names[Arg->getArgNo()];
  return Name.empty() ? formatv("input{0}", Arg->getArgNo()).str() : Name;
}

static std::string describeTerm(const Term &T, const Kernel &K,
                                StringRef Suffix) {
  if (T.What == Term::Input)
    return describe(T.Value, K);
  if (T.What == Term::Iteration)
    return K.Names[K.NumInputs] + Suffix.str();
  if (T.What == Term::Local) {
    std::string Name = sourceName(T.Value);
    return (Name.empty() ? formatv("v{0}", T.Number).str() : Name) +
           Suffix.str();
  }
  const Term *Array = pointerIn(T.Address);
  int64_t Size =
      static_cast<int64_t>(K.Body->getDataLayout().getTypeStoreSize(T.Ty));
  if (std::optional<Affine> Index =
          Array ? (T.Address - Affine(*Array)).dividedBy(Size) : std::nullopt)
    return describeTerm(*Array, K, Suffix) + "(" + describe(*Index, K, Suffix) +
           ")";
  return "load(" + describe(T.Address, K, Suffix) + ")";
}

namespace {
/// A sum, sorted by the signs of its parts.
struct Sum {
  void add(int64_t Factor, const std::string &Name) {
    std::string Size = itostr(std::abs(Factor));
    if (Factor)
      (Factor > 0 ? Added : Subtracted)
          .push_back(Name.empty()  ? Size
                     : Size == "1" ? Name
                                   : Size + "*" + Name);
  }
  void add(const Affine &E, int64_t Divisor, const Kernel &K,
           StringRef Suffix) {
    for (auto [T, Factor] : E.parts())
      add(Factor / Divisor, describeTerm(*T, K, Suffix));
  }
  static std::string text(ArrayRef<std::string> Parts) {
    return Parts.empty() ? "0" : join(Parts, " + ");
  }

  SmallVector<std::string> Added, Subtracted;
};
} // namespace

std::string spwave::describe(const Affine &E, const Kernel &K,
                             StringRef Suffix) {
  Sum S;
  S.add(E, 1, K, Suffix);
  S.add(E.constant(), "");
  S.Subtracted.insert(S.Subtracted.begin(), Sum::text(S.Added));
  return join(S.Subtracted, " - ");
}

std::string spwave::describeClaim(const Affine &E, const Affine &Primed,
                                  bool Exactly, const Kernel &K) {
  // Inputs are the same in both iterations, and may cancel.
  Affine Plain = E + Primed.constant(), Rest;
  for (auto [T, Factor] : Primed.parts()) {
    Affine &Target = T->What == Term::Input ? Plain : Rest;
    Target = Target + Affine(*T) * Factor;
  }
  int64_t Divisor = Exactly ? Plain.constant() : 0;
  for (const Affine *Half : {&Plain, &Rest})
    for (Affine::Part P : Half->parts())
      Divisor = std::gcd(Divisor, P.Factor);
  Divisor = std::max<int64_t>(std::abs(Divisor), 1);

  Sum S;
  S.add(Plain, Divisor, K, "");
  S.add(Rest, Divisor, K, "'");
  int64_t Constant = divideFloorSigned(Plain.constant(), Divisor);
  bool Strict = !Exactly && Constant < 0;
  S.add(Constant + Strict, "");
  return Sum::text(S.Subtracted) +
         (Exactly  ? " = "
          : Strict ? " < "
                   : " <= ") +
         Sum::text(S.Added);
}
