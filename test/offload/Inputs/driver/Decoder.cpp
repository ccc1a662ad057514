//===- Decoder.cpp - The meaning of a PTX mnemonic ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Decoder.h"

#include <regex>
#include <sstream>
#include <utility>

using namespace simulator;

namespace {
struct Form {
  std::regex Mnemonic;
  Opcode Op;
  size_t Operands; ///< With a vector as one.
};
} // namespace

static std::vector<Form> makeForms() {
  using enum Opcode;
  const std::string Int = "_[su](16|32|64)", Bits = "_b(16|32|64)",
                    Long = "_[su](32|64)", Real = "_f(32|64)",
                    Logic = "(_pred|" + Bits + ")",
                    Any = "(_[bsu](16|32|64)|" + Real + ")",
                    Narrow = "_[su](8|16|32|64)",
                    Data = "(_v[24])?(_[bsu]8|" + Any + ")";
  std::vector<Form> Forms;
  auto Accept = [&](const std::string &Pattern, Opcode Op, size_t Operands) {
    // A dot in a mnemonic is an underscore above and below.
    std::string Dotted;
    for (char C : Pattern)
      Dotted += C == '_' ? "\\." : std::string(1, C);
    Forms.push_back({std::regex(Dotted), Op, Operands});
  };
  Accept("mov(_pred|" + Any + ")|cvta(_to)?_global_u64", Move, 2);
  Accept("cvta_local_u64", FromLocal, 2);
  Accept("cvta_to_local_u64", ToLocal, 2);
  Accept("ld(_param|_global_nc|(_volatile)?(_global|_local)?)" + Data, Load, 3);
  Accept("st(_volatile)?(_global|_local)?" + Data, Store, 3);
  Accept("selp" + Any, Select, 4);
  Accept("setp_((eq|ne)" + Any + "|[lg][te]" + Int +
             "|(lo|ls|hi|hs)_u(16|32|64)|((eq|ne|[lg][te])u?|num|nan)" + Real +
             ")",
         Compare, 3);
  Accept("cvt(_sat)?" + Narrow + Narrow, Convert, 2);
  Accept("cvt_r[nzmp]i(_sat)?(" + Narrow + Real + "|_f32_f32|_f64_f64)",
         Convert, 2);
  Accept("cvt_r[nzmp](_sat)?(" + Real + Narrow + "|_f32_f64)", Convert, 2);
  Accept("cvt(_sat)?(_f32_f32|_f64" + Real + ")", Convert, 2);
  Accept("add(" + Int + "|_rn" + Real + ")", Add, 3);
  Accept("sub(" + Int + "|_rn" + Real + ")", Sub, 3);
  Accept("div(" + Int + "|_rn" + Real + ")", Div, 3);
  Accept("min(" + Int + "|" + Real + ")", Min, 3);
  Accept("max(" + Int + "|" + Real + ")", Max, 3);
  Accept("abs(_s(16|32|64)|" + Real + ")", Abs, 2);
  Accept("neg(_s(16|32|64)|" + Real + ")", Neg, 2);
  Accept("add(c|_cc|c_cc)" + Long, AddCarry, 3);
  Accept("sub(c|_cc|c_cc)" + Long, SubCarry, 3);
  // A mul is a mad whose last operand is the slot Zero.
  for (auto [Name, Operands] : {std::pair("mul", 3), std::pair("mad", 4)}) {
    Accept(Name + ("_lo" + Int), MulLow, Operands);
    Accept(Name + ("_hi" + Int), MulHigh, Operands);
    Accept(Name + std::string("_wide_[su](16|32)"), MulWide, Operands);
  }
  Accept("rem" + Int, Rem, 3);
  Accept("and" + Logic, And, 3);
  Accept("or" + Logic, Or, 3);
  Accept("xor" + Logic, Xor, 3);
  Accept("not" + Logic, Not, 2);
  Accept("shl" + Bits, ShiftLeft, 3);
  Accept("shr_[bsu](16|32|64)", ShiftRight, 3);
  Accept("shf_l_(wrap|clamp)_b32", FunnelLeft, 4);
  Accept("shf_r_(wrap|clamp)_b32", FunnelRight, 4);
  Accept("bfe" + Long, Extract, 4);
  Accept("bfi_b(32|64)", Insert, 5);
  Accept("prmt_b32", Permute, 4);
  Accept("popc_b(32|64)", CountOnes, 2);
  Accept("clz_b(32|64)", LeadingZeros, 2);
  Accept("brev_b(32|64)", Reverse, 2);
  Accept("mul_rn" + Real, Mul, 3);
  Accept("(fma|mad)_rn" + Real, Fma, 4);
  Accept("sqrt_rn" + Real, Sqrt, 2);
  Accept("rcp_rn" + Real, Reciprocal, 2);
  Accept("copysign" + Real, CopySign, 3);
  Accept("testp_((in)?finite|(nota)?number|(sub)?normal)" + Real, Test, 2);
  Accept("bra(_uni)?", Branch, 1);
  Accept("brx_idx(_uni)?", BranchIndexed, 2);
  Accept("bar(rier)?_sync", Barrier, 1);
  Accept("ret|exit", Exit, 0);
  Accept("trap", Trap, 0);
  return Forms;
}

/// The outcomes for which the condition \p Name holds, or zero.
static uint8_t outcomesOf(const std::string &Name) {
  static constexpr std::pair<const char *, uint8_t> Conditions[] = {
      {"eq", Equal},
      {"ne", Less | Greater},
      {"lt", Less},
      {"lo", Less},
      {"le", Less | Equal},
      {"ls", Less | Equal},
      {"gt", Greater},
      {"hi", Greater},
      {"ge", Greater | Equal},
      {"hs", Greater | Equal},
      {"num", Less | Equal | Greater},
      {"nan", Unordered},
      {"finite", Normal | Subnormal},
      {"infinite", Infinite},
      {"number", Normal | Subnormal | Infinite},
      {"notanumber", NaN},
      {"normal", Normal},
      {"subnormal", Subnormal}};
  for (auto [Condition, Outcomes] : Conditions) {
    if (Name == Condition)
      return Outcomes;
    if (Name == std::string(Condition) + "u")
      return Outcomes | Unordered;
  }
  return 0;
}

static void applyModifier(const std::string &Name, Instruction &I) {
  I.TrueFor |= outcomesOf(Name);
  I.Clamp |= Name == "sat" || Name == "clamp";
  I.CarryIn |= Name == "addc" || Name == "subc";
  I.CarryOut |= Name == "cc";
  if (Name == "v2" || Name == "v4")
    I.Lanes = Name[1] - '0';
  for (auto [Word, In] : {std::pair("global", Space::Global),
                          {"local", Space::Local},
                          {"param", Space::Parameter}})
    if (Name == Word)
      I.In = In;
  for (auto [Word, Round] : {std::pair("rn", Rounding::Nearest),
                             {"rz", Rounding::Zero},
                             {"rm", Rounding::Down},
                             {"rp", Rounding::Up}})
    if (Name.starts_with(Word))
      I.Round = Round;
}

std::optional<Type> simulator::decodeType(const std::string &Name) {
  if (Name == "pred")
    return Type{1};
  if (Name.find_first_of("bsuf") == 0)
    for (uint8_t Width : {8, 16, 32, 64})
      if (Name.substr(1) == std::to_string(Width))
        return Type{Width, Name[0] == 's', Name[0] == 'f'};
  return std::nullopt;
}

std::optional<Instruction> simulator::decode(const std::string &Mnemonic,
                                             size_t Operands) {
  // Never destroyed, since a module may be loaded while the process exits.
  static const auto &Forms = *new std::vector<Form>(makeForms());
  for (const Form &F : Forms) {
    if (!std::regex_match(Mnemonic, F.Mnemonic))
      continue;
    Instruction I;
    I.Op = F.Op;
    std::istringstream Parts(Mnemonic);
    bool Typed = false;
    for (std::string Part; std::getline(Parts, Part, '.');) {
      if (std::optional<Type> Ty = decodeType(Part))
        (std::exchange(Typed, true) ? I.From : I.Ty) = *Ty;
      else
        applyModifier(Part, I);
    }
    if (Mnemonic.starts_with("mov.b") && (Operands == 3 || Operands == 5))
      I.Lanes = Operands - 1;
    if (Operands == F.Operands + I.Lanes - 1)
      return I;
  }
  return std::nullopt;
}
