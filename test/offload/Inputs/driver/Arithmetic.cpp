//===- Arithmetic.cpp - What PTX instructions compute ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arithmetic.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>

using namespace simulator;
using enum Opcode;

using Int128 = __int128;
using UInt128 = unsigned __int128;

template <typename Real> static Real fromBits(uint64_t Bits) {
  if constexpr (sizeof(Real) == 4)
    return std::bit_cast<float>(uint32_t(Bits));
  else
    return std::bit_cast<double>(Bits);
}

// No NaN keeps its payload, and none is the one that a CPU makes.
static uint64_t toBits(float X) {
  return std::isnan(X) ? 0x7fffffff : std::bit_cast<uint32_t>(X);
}
static uint64_t toBits(double X) {
  return std::isnan(X) ? 0x7fffffffffffffff : std::bit_cast<uint64_t>(X);
}

static uint64_t lowBits(uint64_t Count) {
  return Count < 64 ? (uint64_t(1) << Count) - 1 : ~uint64_t(0);
}

static Int128 valueOf(Type Ty, uint64_t Bits) {
  Bits = Ty.extend(Bits);
  return Ty.Signed ? Int128(int64_t(Bits)) : Int128(Bits);
}

template <typename Number> static Order orderOf(Number A, Number B) {
  return A < B ? Less : A > B ? Greater : A == B ? Equal : Unordered;
}

/// PTX counts zero as normal.
template <typename Real> static Class classOf(Real X) {
  return std::isnan(X)                        ? NaN
         : std::isinf(X)                      ? Infinite
         : std::fpclassify(X) == FP_SUBNORMAL ? Subnormal
                                              : Normal;
}

template <typename Real>
static uint64_t computeReal(const Instruction &I, uint64_t BitsA,
                            uint64_t BitsB, uint64_t BitsC) {
  Real A = fromBits<Real>(BitsA), B = fromBits<Real>(BitsB);
  switch (I.Op) {
  case Add:
    return toBits(A + B);
  case Sub:
    return toBits(A - B);
  case Mul:
    return toBits(A * B);
  case Div:
    return toBits(A / B);
  case Fma:
    return toBits(std::fma(A, B, fromBits<Real>(BitsC)));
  case Sqrt:
    return toBits(std::sqrt(A));
  case Reciprocal:
    return toBits(1 / A);
  case Abs:
    return toBits(std::fabs(A));
  case Neg:
    return toBits(-A);
  case Min:
    return toBits(std::isnan(B) || A < B || (A == B && std::signbit(A)) ? A
                                                                        : B);
  case Max:
    return toBits(std::isnan(B) || A > B || (A == B && std::signbit(B)) ? A
                                                                        : B);
  case CopySign: {
    uint64_t Magnitude = lowBits(I.Ty.Width - 1);
    return (BitsA & ~Magnitude) | (BitsB & Magnitude);
  }
  case Compare:
    return (orderOf(A, B) & I.TrueFor) != 0;
  case Test:
    return (classOf(A) & I.TrueFor) != 0;
  default:
    __builtin_trap();
  }
}

static uint64_t convert(const Instruction &I, uint64_t Bits) {
  if (!I.Ty.Float && !I.From.Float && !I.Clamp)
    return I.Ty.extend(I.From.extend(Bits));

  using Exact = long double;
  static_assert(std::numeric_limits<Exact>::digits >= 64);
  Exact X = !I.From.Float ? (I.From.Signed ? Exact(int64_t(I.From.extend(Bits)))
                                           : Exact(I.From.extend(Bits)))
            : I.From.Width == 32 ? Exact(fromBits<float>(Bits))
                                 : Exact(fromBits<double>(Bits));
  if (I.From.Float && I.Round != Rounding::None &&
      (!I.Ty.Float || I.Ty.Width == I.From.Width))
    X = I.Round == Rounding::Zero   ? std::trunc(X)
        : I.Round == Rounding::Down ? std::floor(X)
        : I.Round == Rounding::Up   ? std::ceil(X)
                                    : std::rint(X);

  if (!I.Ty.Float) {
    if (std::isnan(X))
      return I.From.Width == 64 || I.Ty.Width == 64
                 ? I.Ty.extend(uint64_t(1) << (I.Ty.Width - 1))
                 : 0;
    Exact Highest = lowBits(I.Ty.Width - I.Ty.Signed);
    X = std::clamp(X, I.Ty.Signed ? -Highest - 1 : 0, Highest);
    return X < 0 ? uint64_t(int64_t(X)) : uint64_t(X);
  }

  if (I.Clamp)
    X = X > 0 ? std::min<Exact>(X, 1) : 0;
  // The volatile accesses keep the conversion between the changes of mode.
  volatile Exact Source = X;
  bool Directed = I.Round > Rounding::Nearest;
  if (Directed)
    std::fesetround(I.Round == Rounding::Zero   ? FE_TOWARDZERO
                    : I.Round == Rounding::Down ? FE_DOWNWARD
                                                : FE_UPWARD);
  volatile uint64_t Result =
      I.Ty.Width == 32 ? toBits(float(Source)) : toBits(double(Source));
  if (Directed)
    std::fesetround(FE_TONEAREST);
  return Result;
}

/// A signed field that reaches past the end of \p A repeats its sign.
static uint64_t extract(Type Ty, uint64_t A, uint8_t Start, uint8_t Length) {
  if (!Length)
    return 0;
  uint64_t Field = valueOf(Ty, A) >> std::min<int>(Start, 64);
  return Type{std::min<uint8_t>(Length, 64), Ty.Signed}.extend(Field);
}

static uint64_t insert(uint64_t Field, uint64_t Into, uint8_t Start,
                       uint8_t Length) {
  if (Start >= 64)
    return Into;
  uint64_t Mask = lowBits(Length) << Start;
  return (Into & ~Mask) | (Field << Start & Mask);
}

static uint64_t permute(uint64_t Bytes, uint64_t Selectors) {
  uint64_t Result = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += 8, Selectors >>= 4) {
    uint64_t Byte = Bytes >> (Selectors & 7) * 8 & 0xff;
    Result |= (Selectors & 8 ? (Byte >> 7) * 0xff : Byte) << Shift;
  }
  return Result;
}

static uint64_t reverse(uint64_t Bits, unsigned Width) {
  uint64_t Result = 0;
  for (; Width; --Width, Bits >>= 1)
    Result = Result << 1 | (Bits & 1);
  return Result;
}

uint64_t simulator::compute(const Instruction &I, const uint64_t *Slots,
                            bool &Carry) {
  uint64_t A = Slots[I.Operands[1]], B = Slots[I.Operands[2]],
           C = Slots[I.Operands[3]];
  if (I.Op == Move)
    return A;
  if (I.Op == Select)
    return C & 1 ? A : B;
  if (I.Op == Convert)
    return convert(I, A);
  Type Ty = I.Ty;
  if (Ty.Float)
    return Ty.Width == 32 ? computeReal<float>(I, A, B, C)
                          : computeReal<double>(I, A, B, C);

  // The bits of a slot above its register's width mean nothing.
  auto Value = [&](uint64_t Bits) { return valueOf(Ty, Bits); };
  auto Unsigned = [&](uint64_t Bits) { return Bits & lowBits(Ty.Width); };
  auto Pair = [&] { return B << 32 | uint32_t(A); };
  auto Funnel = [&] { return I.Clamp ? std::min<uint32_t>(C, 32) : C & 31; };
  switch (I.Op) {
  case Add:
    return A + B;
  case Sub:
    return A - B;
  case AddCarry:
  case SubCarry: {
    UInt128 Right = UInt128(Unsigned(B)) + (I.CarryIn && Carry);
    UInt128 Result =
        I.Op == AddCarry ? Unsigned(A) + Right : Unsigned(A) - Right;
    if (I.CarryOut)
      Carry = Result >> Ty.Width & 1;
    return Result;
  }
  case MulLow:
    return A * B + C;
  case MulHigh:
    return (UInt128(Value(A)) * UInt128(Value(B)) >> Ty.Width) + C;
  case MulWide:
    return Ty.extend(A) * Ty.extend(B) + C;
  // A GPU does not trap on a division by zero.
  case Div:
    return Value(B) ? Value(A) / Value(B) : Junk;
  case Rem:
    return Value(B) ? Value(A) % Value(B) : Junk;
  case Min:
    return std::min(Value(A), Value(B));
  case Max:
    return std::max(Value(A), Value(B));
  case Abs:
    return Value(A) < 0 ? -A : A;
  case Neg:
    return -A;
  case And:
    return A & B;
  case Or:
    return A | B;
  case Xor:
    return A ^ B;
  case Not:
    return ~A;
  case ShiftLeft:
    return uint32_t(B) < 64 ? A << uint32_t(B) : 0;
  case ShiftRight:
    return Value(A) >> std::min<uint32_t>(B, 64);
  case FunnelLeft:
    return Pair() << Funnel() >> 32;
  case FunnelRight:
    return Pair() >> Funnel();
  case Extract:
    return extract(Ty, A, B, C);
  case Insert:
    return insert(A, B, C, Slots[I.Operands[4]]);
  case Permute:
    return permute(Pair(), C);
  case CountOnes:
    return std::popcount(Unsigned(A));
  case LeadingZeros:
    return Ty.Width - std::bit_width(Unsigned(A));
  case Reverse:
    return reverse(A, Ty.Width);
  case Compare:
    return (orderOf(Value(A), Value(B)) & I.TrueFor) != 0;
  default:
    __builtin_trap();
  }
}
