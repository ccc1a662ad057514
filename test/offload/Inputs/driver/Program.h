//===- Program.h - Decoded PTX ----------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every operand is the number of a 64-bit slot. Registers and constants alike
/// have one, so `add.s32 %r1, %r2, 4` is an Add on three slots.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_PROGRAM_H
#define SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_PROGRAM_H

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace simulator {

/// What memory and registers hold before they are written. It is huge as an
/// integer, as a float and as a double.
constexpr uint64_t Junk = 0x5a5a5a5a5a5a5a5a;

/// The generic address of the running thread's local memory.
constexpr uint64_t LocalWindow = 0x2080'0000'0000'0000;

// clang-format off
enum class Opcode : uint8_t {
  Move, Select, Compare, Convert, Add, Sub, Div, Min, Max, Abs, Neg,
  // On integers only.
  AddCarry, SubCarry, MulLow, MulHigh, MulWide, Rem, And, Or, Xor, Not,
  ShiftLeft, ShiftRight, FunnelLeft, FunnelRight, Extract, Insert, Permute,
  CountOnes, LeadingZeros, Reverse,
  // On floating-point numbers only.
  Mul, Fma, Sqrt, Reciprocal, CopySign, Test,
  // The interpreter's own.
  Pack, Unpack, FromLocal, ToLocal, Load, Store, Branch, BranchIndexed, Barrier,
  Exit, Trap
};
// clang-format on

enum class Space : uint8_t { Generic, Global, Local, Parameter };
enum class Rounding : uint8_t { None, Nearest, Zero, Down, Up };

/// The outcomes of a Compare, and those of a Test.
enum Order : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };
enum Class : uint8_t { Normal = 1, Subnormal = 2, Infinite = 4, NaN = 8 };

/// The slots that every kernel has.
enum Slot : uint32_t { One, Zero, Tid, NTid, CtaId, NCtaId, FirstFreeSlot };

struct Type {
  uint8_t Width = 64;
  bool Signed = false, Float = false;

  /// Extends the low Width bits of \p Bits to 64.
  uint64_t extend(uint64_t Bits) const {
    unsigned Spare = 64 - Width;
    return Signed ? uint64_t(int64_t(Bits << Spare) >> Spare)
                  : Bits << Spare >> Spare;
  }
};

struct Instruction {
  Opcode Op = Opcode::Trap;
  Type Ty;
  Type From; ///< The source of a Convert.
  Space In = Space::Generic;
  Rounding Round = Rounding::None;
  uint8_t TrueFor = 0; ///< A set of Orders or of Classes.
  uint8_t Lanes = 1;   ///< The length of the vector operand.
  bool Clamp = false;  ///< .sat or .clamp
  bool CarryIn = false, CarryOut = false;
  bool Negated = false; ///< Runs if Guard is false.
  uint32_t Guard = One;
  /// In the order of the text. An address is two: a base and an offset.
  std::array<uint32_t, 6> Operands = {Zero, Zero, Zero, Zero, Zero, Zero};
};

struct Kernel {
  struct Parameter {
    uint64_t Offset, Size;
  };

  std::vector<Instruction> Code;
  std::vector<std::string> Text; ///< Of each instruction, for messages.
  /// A new thread's slots. That of a label holds its position in Code, and that
  /// of a .branchtargets list its position in Tables.
  std::vector<uint64_t> Slots = {1, 0, Junk, Junk, Junk, Junk};
  std::vector<std::vector<uint32_t>> Tables;
  std::vector<Parameter> Parameters;
  uint64_t ParameterBytes = 0, LocalBytes = 0, MaxThreads = 1024;
};

using Module = std::map<std::string, Kernel>;

} // namespace simulator

#endif // SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_PROGRAM_H
