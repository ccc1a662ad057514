//===- Cases.cpp - Subscripts that are affine in pieces -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A clamped neighbour `min(j + 1, m - 1)`, a periodic one `(j + 1) % m` and a
/// red-black start `(i + colour) % 2` are not affine. But each is a choice
/// among a few affine values, under affine conditions. So an access is
/// translated once for each *case*, which is one way for all its choices to
/// fall, and each result counts as an access of its own that runs only in that
/// case.
///
//===----------------------------------------------------------------------===//

#include "analysis/affine/NestModel.h"

#include "analysis/model/Domain.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace spwave;

/// A corner of a periodic stencil in three dimensions has 27.
static constexpr size_t MaxCases = 32, MaxDecisions = 6;
/// Up to this divisor, each remainder is a case. Above it, each quotient is.
static constexpr int64_t MaxColours = 4;

std::optional<SmallVector<Place>>
NestModel::forEachCase(BasicBlock *Site, function_ref<bool()> Translate) {
  BasicBlock *Entry = Flow.Dominators.getRoot();
  std::map<BasicBlock *, BlockFacts> Start = {{Entry, factsAt(Entry)}};
  SmallVector<Place> Places;
  Decisions.clear();
  do {
    SaveAndRestore OwnFacts(ByBlock, Start);
    SaveAndRestore InCase(Given, std::optional(BlockFacts()));
    factsAt(Site);
    if (Places.size() == MaxCases || !Translate())
      return std::nullopt;
    Places.push_back({Site, &Cases.emplace_back(factsSoFar(Site))});
    while (!Decisions.empty() &&
           ++Decisions.back().Way == Decisions.back().Ways)
      Decisions.pop_back();
  } while (!Decisions.empty());
  return Places;
}

BlockFacts NestModel::factsSoFar(BasicBlock *Site) {
  BlockFacts Facts = factsAt(Site);
  Facts.add(*Given);
  Facts.Exact = false;
  return Facts;
}

unsigned NestModel::choose(const SCEV *Key, unsigned Ways) {
  auto *Known = std::ranges::find(Decisions, Key, &Decision::Key);
  return Known != Decisions.end()
             ? Known->Way
             : Decisions.emplace_back(Decision{Key, 0, Ways}).Way;
}

std::optional<Polynomial> NestModel::chooseOperand(const SCEVMinMaxExpr &S,
                                                   BasicBlock *Site) {
  Reading How =
      isa<SCEVSMaxExpr, SCEVSMinExpr>(S) ? Reading::Signed : Reading::Unsigned;
  SmallVector<Polynomial> Values;
  for (const SCEV *Operand : S.operands()) {
    std::optional<Polynomial> Value = read(Operand, Site, How);
    if (!Value || !Value->isAffine())
      return std::nullopt;
    Values.push_back(*Value);
  }
  Polynomial Chosen = Values[choose(&S, Values.size())];
  for (const Polynomial &Other : Values)
    Given->add(
        {{(Chosen - Other) * (isa<SCEVSMaxExpr, SCEVUMaxExpr>(S) ? 1 : -1)},
         {}});
  return Chosen;
}

void NestModel::addGiven(ArrayRef<Comparison> Known, BasicBlock *Site) {
  BlockFacts Facts = factsSoFar(Site);
  for (Comparison C : Known) {
    C.Site = Site;
    addGuard(C, Facts);
  }
  Given->add(Facts);
}

bool NestModel::chooseTruth(const SCEV *Condition, BasicBlock *Site) {
  const auto *Leaf = dyn_cast<SCEVUnknown>(Condition);
  if (!Leaf) {
    std::optional<Polynomial> IsOdd =
        chooseRemainder(Condition, parityOf(Condition, Site), 2, -1, Site);
    if (IsOdd)
      return *IsOdd == 1;
  }
  bool Holds = choose(Condition, 2);
  auto *Test = Leaf ? dyn_cast<Instruction>(Leaf->getValue()) : nullptr;
  if (Test)
    addGiven(comparisonsIn(Test, Holds, Site), Site);
  return Holds;
}

/// \p Choice is a select or a PHI.
std::optional<Polynomial> NestModel::chooseValue(Instruction &Choice,
                                                 BasicBlock *Site) {
  auto *Phi = dyn_cast<PHINode>(&Choice);
  BasicBlock *Own = Choice.getParent();
  const Loop *Around = Flow.Loops.getLoopFor(Own);
  if ((Phi && Flow.Loops.isLoopHeader(Own)) ||
      (Around && !Around->contains(Site)))
    return std::nullopt;
  if (!Phi) {
    bool Holds = chooseTruth(at(Choice.getOperand(0), Site), Site);
    return translate(at(Choice.getOperand(Holds ? 1 : 2), Site), Site);
  }

  unsigned Way = choose(SE.getUnknown(Phi), Phi->getNumIncomingValues());
  BasicBlock *From = Phi->getIncomingBlock(Way);
  SmallVector<Comparison> Known = comparisonsOn(From, Own);
  if (BasicBlock *Before = From->getSinglePredecessor())
    append_range(Known, comparisonsOn(Before, From));
  erase_if(Known, [&](const Comparison &C) {
    return Flow.Loops.getLoopFor(C.Site) != Around;
  });
  addGiven(Known, Site);
  return translate(at(Phi->getIncomingValue(Way), Site), Site);
}

/// Assumes that the quotient is from \p Least to 1, as it is for a neighbour on
/// a ring.
std::optional<int64_t> NestModel::chooseQuotient(const SCEV *Key,
                                                 const Polynomial &Dividend,
                                                 const Polynomial &Divisor,
                                                 int64_t Least,
                                                 BasicBlock *Site) {
  if (!Dividend.isAffine() || !Divisor.isAffine() || !Divisor.isInvariant() ||
      (Divisor.degree() == 0 && Divisor.constant() <= MaxColours) ||
      any_of(seq(NumCounters), [&](Symbol Counter) {
        return std::abs(Dividend.factorOf(Counter).constant()) > 1;
      }))
    return std::nullopt;
  note(Site, Dividend - Divisor * Least, 0, INT64_MAX);
  note(Site, Divisor * 2 - 1 - Dividend, 0, INT64_MAX);
  int64_t Quotient = Least + choose(Key, 2 - Least);
  Polynomial Rest = Dividend - Divisor * Quotient;
  Given->add({{Rest, Divisor - 1 - Rest}, {}});
  return Quotient;
}

/// With \p Least at zero, the dividend must not be negative.
std::optional<Polynomial> NestModel::chooseRemainder(
    const SCEV *Key, const std::optional<Polynomial> &Dividend,
    const std::optional<Polynomial> &Divisor, int64_t Least, BasicBlock *Site) {
  if (!Dividend || !Divisor)
    return std::nullopt;
  if (int64_t Colours = Divisor->constant();
      Dividend->isAffine() && Divisor->degree() == 0 && Colours > 0 &&
      Colours <= MaxColours) {
    if (Least == 0)
      note(Site, *Dividend, 0, INT64_MAX);
    Polynomial Colour = choose(Key, Colours);
    Given->add({{}, {}, {{*Dividend - Colour, Colours}}});
    return Colour;
  }
  std::optional<int64_t> Quotient =
      chooseQuotient(Key, *Dividend, *Divisor, Least, Site);
  return Quotient ? std::optional(*Dividend - *Divisor * *Quotient)
                  : std::nullopt;
}

/// Whether this is the case in which the dividend of \p Remainder is negative.
/// There is none unless its least value is known to be.
bool NestModel::chooseNegative(Instruction &Remainder, BasicBlock *Site) {
  const SCEV *Dividend = at(Remainder.getOperand(0), Site);
  std::optional<Polynomial> Value = translate(Dividend, Site);
  std::optional<Interval> Range = Value ? bound(*Value, {Site}) : std::nullopt;
  if (!Range ||
      !all_of(Range->Lows, std::mem_fn(&Polynomial::isNegativeConstant)))
    return false;
  bool IsNegative = choose(SE.getNotSCEV(SE.getUnknown(&Remainder)), 2);
  Given->add({{IsNegative ? *Value * -1 - 1 : *Value}, {}});
  return IsNegative;
}

std::optional<Polynomial>
NestModel::chooseSignedRemainder(Instruction &Remainder, BasicBlock *Site) {
  std::optional<Polynomial> Dividend = read(at(Remainder.getOperand(0), Site),
                                            Site, Reading::Signed),
                            Divisor = read(at(Remainder.getOperand(1), Site),
                                           Site, Reading::Signed);
  if (!Dividend || !Divisor)
    return std::nullopt;
  if (chooseNegative(Remainder, Site)) {
    note(Site, *Dividend + *Divisor, 1, INT64_MAX);
    return Dividend;
  }
  return chooseRemainder(SE.getUnknown(&Remainder), Dividend, Divisor, 0, Site);
}

/// A value that is odd if \p S is. LLVM writes `(i + c) & 1` as `(i ^ c) & 1`.
std::optional<Polynomial> NestModel::parityOf(const SCEV *S, BasicBlock *Site) {
  SmallVector<const SCEV *> Terms;
  if (isa<SCEVAddExpr, SCEVIntegralCastExpr>(S))
    append_range(Terms, S->operands());
  if (const auto *Leaf = dyn_cast<SCEVUnknown>(S))
    if (auto *I = dyn_cast<Instruction>(Leaf->getValue());
        I && I->getOpcode() == Instruction::Xor && JoinDepth < MaxDecisions)
      Terms = {at(I->getOperand(0), Site), at(I->getOperand(1), Site)};
  if (Terms.empty())
    return translate(S, Site);
  SaveAndRestore Deeper(JoinDepth, JoinDepth + isa<SCEVUnknown>(S));
  Polynomial Sum;
  for (const SCEV *Term : Terms) {
    std::optional<Polynomial> Own = parityOf(Term, Site);
    if (!Own)
      return std::nullopt;
    Sum = Sum + *Own;
  }
  return Sum;
}

/// Fortran's `modulo(a, n)` is `a % n`, plus `n` if the signs of `a` and `n`
/// differ. Given that second term, returns the first.
static BinaryOperator *remainderMendedBy(Instruction &Term) {
  using namespace PatternMatch;
  Value *A = nullptr, *N = nullptr;
  BinaryOperator *Remainder = nullptr;
  auto IsInexact = m_SpecificICmp(
      CmpInst::ICMP_NE,
      m_CombineAnd(m_BinOp(Remainder), m_SRem(m_Value(A), m_Value(N))),
      m_Zero());
  auto SignsDiffer = m_SpecificICmp(
      CmpInst::ICMP_SLT, m_c_Xor(m_Deferred(A), m_Deferred(N)), m_Zero());
  return match(&Term, m_Select(m_c_And(IsInexact, SignsDiffer), m_Deferred(N),
                               m_Zero()))
             ? Remainder
             : nullptr;
}

std::optional<Polynomial> NestModel::translateChoice(const SCEV *S,
                                                     BasicBlock *Site) {
  if (Decisions.size() >= MaxDecisions &&
      !is_contained(map_range(Decisions, std::mem_fn(&Decision::Key)), S))
    return std::nullopt;
  if (const auto *Extremum = dyn_cast<SCEVMinMaxExpr>(S))
    return chooseOperand(*Extremum, Site);
  if (isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(S)) {
    const SCEV *Low = S->operands().front();
    unsigned Bits = Low->getType()->getIntegerBitWidth();
    bool IsSigned = isa<SCEVSignExtendExpr>(S);
    if (Bits == 1)
      return chooseTruth(Low, Site) ? (IsSigned ? -1 : 1) : 0;
    return IsSigned ? std::nullopt
                    : chooseRemainder(S, translate(Low, Site),
                                      int64_t{1} << Bits, -1, Site);
  }
  if (const auto *Division = dyn_cast<SCEVUDivExpr>(S)) {
    std::optional<Polynomial> Dividend = read(Division->getLHS(), Site,
                                              Reading::Unsigned),
                              Divisor = read(Division->getRHS(), Site,
                                             Reading::Unsigned);
    // Other quotients are seldom part of a remainder, and so seldom small.
    if (!Dividend || !Divisor ||
        (Divisor->degree() == 0 && Divisor->constant() < 16))
      return std::nullopt;
    return chooseQuotient(S, *Dividend, *Divisor, 0, Site);
  }

  const auto *Leaf = dyn_cast<SCEVUnknown>(S);
  auto *I = Leaf ? dyn_cast<Instruction>(Leaf->getValue()) : nullptr;
  if (!I)
    return std::nullopt;
  if (BinaryOperator *Remainder = remainderMendedBy(*I)) {
    if (!chooseSignedRemainder(*Remainder, Site))
      return std::nullopt;
    if (!chooseNegative(*Remainder, Site))
      return 0;
    return read(at(Remainder->getOperand(1), Site), Site, Reading::Signed);
  }
  if (isa<SelectInst, PHINode>(I))
    return chooseValue(*I, Site);
  return I->getOpcode() == Instruction::SRem ? chooseSignedRemainder(*I, Site)
                                             : std::nullopt;
}
