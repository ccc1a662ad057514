//===- Delinearization.cpp - Recovering the dimensions of an array --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/affine/Delinearization.h"
#include "llvm/ADT/SmallSet.h"
#include <numeric>

using namespace llvm;
using namespace spwave;

static constexpr size_t MaxDimensions = 8;
/// A constant stride starts a dimension if it is this many times the last.
static constexpr int64_t LeastRatio = 4;

static bool isSimpler(const Polynomial &A, const Polynomial &B) {
  auto Rank = [](const Polynomial &P) {
    return std::tuple(P.degree(), P.terms().size(), std::abs(P.constant()),
                      std::abs(P.terms().rbegin()->second));
  };
  return Rank(A) < Rank(B);
}

/// Subtracts what \p Strides account for, and returns the subscripts.
static SmallVector<Polynomial, 3> divide(Polynomial Offset,
                                         ArrayRef<Polynomial> Strides) {
  SmallVector<Polynomial, 3> Subscripts(Strides.size() + 1);
  for (size_t D = Strides.size(); D != 0; --D)
    Subscripts[D] = Offset.takeMultiplesOf(Strides[D - 1]);
  Subscripts[0] = Offset;
  return Subscripts;
}

/// A loop may step over several rows at a time. Returns one row's worth.
static Polynomial strideBehind(const Polynomial &Step,
                               ArrayRef<Element> Elements) {
  const auto &[Lead, LeadFactor] = *Step.terms().rbegin();
  int64_t Content = 0;
  for (int64_t Factor : make_second_range(Step.terms()))
    Content = std::gcd(Content, Factor);
  int64_t Scale = Content;
  for (const Element &E : Elements)
    for (const auto &[Product, Factor] : E.Offset.terms())
      if (std::ranges::includes(Product, Lead))
        Scale = std::gcd(Scale, Factor);
  Polynomial Stride;
  for (const auto &[Product, Factor] : Step.terms())
    Stride = Stride + Polynomial(Product, Factor / Content * Scale);
  return LeadFactor < 0 ? Stride * -1 : Stride;
}

/// The strides other than one, from what each counter is multiplied by.
static SmallVector<Polynomial> guessStrides(ArrayRef<Element> Elements,
                                            ArrayRef<Symbol> Directions) {
  SmallVector<Polynomial> Steps, Strides;
  SmallSet<Symbol, NumCounters> Moving;
  for (const Element &E : Elements)
    for (Symbol Counter : seq(NumCounters))
      if (Polynomial Step = E.Offset.factorOf(Counter);
          Step != 0 && Step.isInvariant()) {
        Steps.push_back(Step);
        Moving.insert(Counter);
      }
  std::ranges::sort(Steps, isSimpler);
  const Polynomial &Bytes = Elements.front().Bytes;
  int64_t Latest = 1;
  for (const Element &E : Elements)
    Latest = std::max(Latest, E.Bytes.constant());
  // Loops that share a direction differ in their steps by a constant pitch.
  auto IsPitch = [&](const Polynomial &Step) {
    return !Strides.empty() && any_of(Directions, [&](Symbol Direction) {
      int64_t Own = Step.factorOf(Direction).constant(),
              Last = Strides.back().factorOf(Direction).constant();
      return Last > 0 && Own >= LeastRatio * Last;
    });
  };
  for (const Polynomial &Step : Steps)
    if (IsPitch(Step)) {
      Strides.push_back(Step);
    } else if (Step.degree() != 0) {
      // A step along a diagonal is a sum of strides.
      if (any_of(divide(Step, Strides),
                 [](const Polynomial &Times) { return Times.degree() != 0; }))
        Strides.push_back(strideBehind(Step, Elements));
    } else if (int64_t Size = std::abs(Step.constant());
               (Moving.size() > 1 || Bytes.degree() != 0) &&
               Size >= LeastRatio * Latest) {
      Strides.push_back(Latest = Size);
    }
  // What remains is a fixed distance, such as that of one plane of the array.
  for (const Element &E : Elements)
    for (Polynomial Rest = divide(E.Offset, Strides)[0];
         const auto &[Product, Factor] : Rest.terms())
      if (Polynomial Stride(Product, 1); Product.size() > 1 &&
                                         Stride.isInvariant() &&
                                         !is_contained(Strides, Stride))
        Strides.insert(Strides.begin(), Stride);
  return Strides;
}

/// `a[i][n - 1 - j]` first comes out as `a[i + 1][-1 - j]`, and `a[i][j - n]`
/// as `a[i - 1][j]`.
static void borrow(Element &E, ArrayRef<Polynomial> Strides, NestModel &Model) {
  for (size_t D = 0; D < Strides.size(); ++D) {
    Polynomial Rest = Strides[D];
    Polynomial Length = D ? Rest.takeMultiplesOf(Strides[D - 1]) : Rest;
    std::optional<Interval> Range = Model.bound(E.Subscripts[D], E);
    if (!Range || (D && Rest != 0))
      continue;
    int Rows =
        any_of(Range->Highs, std::mem_fn(&Polynomial::isNegativeConstant));
    if (E.Case && any_of(Range->Lows, [&](const Polynomial &Low) {
          return (Length - 1 - Low).isNegativeConstant();
        }))
      Rows = -1;
    if (Polynomial Moved = E.Subscripts[D] + Length * Rows; Moved.isAffine()) {
      E.Subscripts[D] = Moved;
      E.Subscripts[D + 1] = E.Subscripts[D + 1] - Rows;
    }
  }
}

void spwave::measureInSteps(MutableArrayRef<Element> Elements,
                            NestModel &Model) {
  Polynomial Origin = Elements.front().Offset;
  for (Symbol Counter : seq(NumCounters))
    for (Symbol Direction : Model.directions()) {
      Polynomial Unit = Origin.factorOf(Counter).factorOf(Direction);
      if (Unit == 0 || !Unit.isValid() ||
          any_of(seq(NumCounters),
                 [&](Symbol Other) { return Origin.factorOf(Other) == Unit; }))
        continue;
      Polynomial Square = Polynomial({Direction, Direction}, 1);
      for (Element &E : Elements) {
        // The distance in that unit, leaving aside all that it multiplies.
        const auto &[Lead, Factor] = *Unit.terms().rbegin();
        Polynomial Gap = E.Offset - Origin;
        auto Term = Gap.terms().find(Lead);
        if (Term == Gap.terms().end())
          continue;
        Polynomial Steps = Polynomial(Term->second).takeMultiplesOf(Factor);
        if (Steps == 0)
          continue;
        E.Offset = E.Offset + Unit * Steps * (Square - 1);
        Model.assumeUnit(Direction);
      }
    }
}

/// Adds \p New to \p Ranges. Neighbours in a stencil share one entry.
static void addRange(std::vector<Interval> &Ranges, const Interval &New) {
  auto Shift = [](ArrayRef<Polynomial> From,
                  ArrayRef<Polynomial> To) -> std::optional<int64_t> {
    Polynomial First = To[0] - From[0];
    bool Even = equal(From, To, [&](const Polynomial &A, const Polynomial &B) {
      return B - A == First;
    });
    return Even && First.degree() == 0 ? std::optional(First.constant())
                                       : std::nullopt;
  };
  for (Interval &Old : Ranges) {
    std::optional<int64_t> Low = Shift(Old.Lows, New.Lows),
                           High = Shift(Old.Highs, New.Highs);
    if (!Low || !High)
      continue;
    if (*Low < 0)
      Old.Lows = New.Lows;
    if (*High > 0)
      Old.Highs = New.Highs;
    return;
  }
  Ranges.push_back(New);
}

std::optional<Shape> spwave::delinearize(MutableArrayRef<Element> Elements,
                                         NestModel &Model) {
  SmallVector<Polynomial> Strides = guessStrides(Elements, Model.directions());
  if (Strides.size() >= MaxDimensions ||
      !all_of(Strides, std::mem_fn(&Polynomial::isValid)))
    return std::nullopt;
  Shape Result = {{1}};
  for (const Polynomial &Stride : Strides)
    Result.push_back({Stride});
  for (Element &E : Elements) {
    E.Subscripts = divide(E.Offset, Strides);
    borrow(E, Strides, Model);
    for (auto [D, Subscript] : enumerate(E.Subscripts)) {
      std::optional<Interval> First = Model.bound(Subscript, E), Last;
      Last = D ? First : Model.bound(Subscript + E.Bytes - 1, E);
      if (!First || !Last)
        return std::nullopt;
      addRange(Result[D].Ranges, {First->Lows, Last->Highs});
    }
  }
  return Result;
}
