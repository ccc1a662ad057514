//===- Parser.cpp - Reads PTX text ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parser.h"
#include "Decoder.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdio>
#include <set>

using namespace simulator;

namespace {
struct Refusal {
  std::string Reason;
};

class Parser {
public:
  explicit Parser(std::string_view Ptx) : Rest(Ptx) { advance(); }
  Module parseModule();
  /// The line of the token that was taken last.
  std::string line() const { return std::string(Line); }

private:
  std::string take();
  void advance();
  bool accept(std::string_view Token);
  void expect(std::string_view Token);
  uint64_t takeNumber();
  uint32_t addSlot(uint64_t Value);
  uint32_t labelSlot(const std::string &Name);
  uint32_t takeOperand();
  Kernel::Parameter parseVariable(uint64_t &Used);
  void parseRegisters();
  void parseLabel(const std::string &Name);
  void parseInstruction(std::string Mnemonic);
  void parseKernel();

  std::string_view Rest, Next, NextLine, Line;
  Kernel K;
  std::map<std::string, uint32_t> Names;
  std::set<std::string> PendingLabels; ///< Used, and not yet defined.
};
} // namespace

static bool isWordCharacter(unsigned char C) {
  return std::isalnum(C) || C == '_' || C == '$' || C == '%' || C == '.' ||
         C == '-';
}

std::string Parser::take() {
  if (Next.empty())
    throw Refusal{"the text ends early"};
  std::string Token(Next);
  Line = NextLine;
  advance();
  return Token;
}

/// Finds the next token, which is empty at the end of the text.
void Parser::advance() {
  auto DropUpTo = [&](size_t At) {
    Rest.remove_prefix(std::min(At, Rest.size()));
  };
  for (;;) {
    DropUpTo(Rest.find_first_not_of(" \t\r\n"));
    if (!Rest.starts_with("//") && !Rest.starts_with(".file") &&
        !Rest.starts_with(".loc\t") && !Rest.starts_with(".loc "))
      break;
    DropUpTo(Rest.find('\n'));
  }
  if (NextLine.empty() || Rest.data() >= NextLine.data() + NextLine.size())
    NextLine = Rest.substr(0, Rest.find('\n'));
  size_t Length =
      std::ranges::find_if_not(Rest, isWordCharacter) - Rest.begin();
  Next = Rest.substr(0, std::max<size_t>(Length, 1));
  DropUpTo(Next.size());
}

bool Parser::accept(std::string_view Token) {
  if (Next != Token)
    return false;
  take();
  return true;
}

void Parser::expect(std::string_view Token) {
  if (take() != Token)
    throw Refusal{"expected '" + std::string(Token) + "'"};
}

/// Reads an integer, or the bits of a floating-point number.
uint64_t Parser::takeNumber() {
  std::string Token = take();
  bool Negative = Token.starts_with('-');
  std::string_view Digits = std::string_view(Token).substr(Negative);
  bool Hex = Digits.starts_with("0x") || Digits.starts_with("0f") ||
             Digits.starts_with("0d");
  Digits.remove_prefix(Hex ? 2 : 0);
  Digits.remove_suffix(Digits.ends_with('U'));
  uint64_t Value = 0;
  const char *Begin = Digits.data(), *End = Begin + Digits.size();
  auto [Stop, Error] = std::from_chars(Begin, End, Value, Hex ? 16 : 10);
  if (Error != std::errc() || Stop != End)
    throw Refusal{"unknown operand '" + Token + "'"};
  return Negative ? -Value : Value;
}

uint32_t Parser::addSlot(uint64_t Value) {
  K.Slots.push_back(Value);
  return K.Slots.size() - 1;
}

uint32_t Parser::labelSlot(const std::string &Name) {
  if (!Names.contains(Name)) {
    Names[Name] = addSlot(0);
    PendingLabels.insert(Name);
  }
  return Names[Name];
}

uint32_t Parser::takeOperand() {
  if (Names.contains(std::string(Next)) || Next.starts_with('$'))
    return labelSlot(take());
  return addSlot(takeNumber());
}

/// Places a parameter or a local array after the \p Used bytes of its space.
Kernel::Parameter Parser::parseVariable(uint64_t &Used) {
  uint64_t Align = accept(".align") ? takeNumber() : 1;
  std::optional<Type> Ty = decodeType(take().substr(1));
  if (!Ty || Ty->Width < 8)
    throw Refusal{"unknown type"};
  if (accept(".ptr")) {
    accept(".global");
    if (accept(".align"))
      takeNumber();
  }
  uint64_t Size = Ty->Width / 8;
  Align = std::max(Align, Size);
  uint64_t Offset = (Used + Align - 1) / Align * Align;
  Names[take()] = addSlot(Offset);
  if (accept("[")) {
    Size *= takeNumber();
    expect("]");
  }
  Used = Offset + Size;
  return {Offset, Size};
}

/// A name in an inner scope replaces the outer one for good: LLVM reuses none.
void Parser::parseRegisters() {
  take();
  do {
    std::string Name = take();
    if (!accept("<")) {
      Names[Name] = addSlot(Junk);
      continue;
    }
    for (uint64_t I = 0, Count = takeNumber(); I < Count; ++I)
      Names[Name + std::to_string(I)] = addSlot(Junk);
    expect(">");
  } while (accept(","));
  expect(";");
}

void Parser::parseLabel(const std::string &Name) {
  uint32_t Label = labelSlot(Name);
  PendingLabels.erase(Name);
  K.Slots[Label] = K.Code.size();
  if (!accept(".branchtargets"))
    return;
  K.Slots[Label] = K.Tables.size();
  K.Tables.emplace_back();
  do
    K.Tables.back().push_back(labelSlot(take()));
  while (accept(","));
  expect(";");
}

void Parser::parseInstruction(std::string Mnemonic) {
  uint32_t Guard = One;
  bool Negated = false;
  if (Mnemonic == "@") {
    Negated = accept("!");
    Guard = takeOperand();
    Mnemonic = take();
  }
  bool StartsWithVector = Next == "{";
  std::vector<uint32_t> Operands;
  while (!accept(";")) {
    if (accept("[")) {
      Operands.push_back(takeOperand());
      Operands.push_back(accept("+") ? takeOperand() : Zero);
      expect("]");
    } else if (!accept(",") && !accept("{") && !accept("}")) {
      Operands.push_back(takeOperand());
    }
  }
  std::optional<Instruction> I = decode(Mnemonic, Operands.size());
  if (!I)
    throw Refusal{"unknown or inexact instruction " + Mnemonic};
  if (I->Op == Opcode::Move && I->Lanes > 1)
    I->Op = StartsWithVector ? Opcode::Unpack : Opcode::Pack;
  I->Guard = Guard;
  I->Negated = Negated;
  std::ranges::copy(Operands, I->Operands.begin());
  K.Code.push_back(*I);
  K.Text.push_back(line());
}

void Parser::parseKernel() {
  K = Kernel();
  Names = {{"%tid.x", Tid},
           {"%ntid.x", NTid},
           {"%ctaid.x", CtaId},
           {"%nctaid.x", NCtaId},
           {"_", addSlot(Junk)}};
  expect("(");
  while (accept(".param")) {
    K.Parameters.push_back(parseVariable(K.ParameterBytes));
    accept(",");
  }
  expect(")");
  if (accept(".maxntid")) {
    uint64_t Threads = takeNumber();
    while (accept(","))
      Threads *= takeNumber();
    K.MaxThreads = std::min(K.MaxThreads, Threads);
  }
  while (accept(".minnctapersm") || accept(".maxnreg"))
    takeNumber();
  expect("{");
  for (unsigned Depth = 1; Depth;) {
    std::string Token = take();
    if (Token == "{") {
      ++Depth;
    } else if (Token == "}") {
      --Depth;
    } else if (Token == ".reg") {
      parseRegisters();
    } else if (Token == ".local") {
      parseVariable(K.LocalBytes);
      expect(";");
    } else if (Token == ".pragma") {
      while (!accept(";"))
        take();
    } else if (accept(":")) {
      parseLabel(Token);
    } else {
      parseInstruction(Token);
    }
  }
  if (!PendingLabels.empty())
    throw Refusal{"undefined label " + *PendingLabels.begin()};
  K.Code.push_back(*decode("ret", 0));
  K.Text.push_back(line());
}

Module Parser::parseModule() {
  for (const char *Directive : {".version", ".target"}) {
    expect(Directive);
    take();
  }
  expect(".address_size");
  expect("64");
  Module Kernels;
  while (!Next.empty()) {
    if (accept(".section")) {
      while (!accept("}"))
        take();
      continue;
    }
    if (!accept(".visible"))
      accept(".weak");
    expect(".entry");
    std::string Name = take();
    parseKernel();
    Kernels[Name] = std::move(K);
  }
  return Kernels;
}

std::optional<Module> simulator::parse(std::string_view Ptx) {
  Parser P(Ptx);
  try {
    return P.parseModule();
  } catch (const Refusal &R) {
    std::fprintf(stderr, "simulated GPU: %s, in: %s\n", R.Reason.c_str(),
                 P.line().c_str());
    return std::nullopt;
  }
}
