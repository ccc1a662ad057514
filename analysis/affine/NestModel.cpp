//===- NestModel.cpp - A kernel's integers as polynomials -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/affine/NestModel.h"
#include "analysis/model/Domain.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace spwave;

/// How many PHIs deep a value is followed, and how many bounds are kept.
static constexpr unsigned MaxJoinDepth = 3, MaxBounds = 4;
/// The ways to bound a value multiply with the guards on each counter.
static constexpr unsigned MaxEliminations = 256;
/// Expressions share their parts, so as trees they can be exponentially large.
static constexpr unsigned MaxExpressionSize = 1000;

NestModel::NestModel(const Kernel &K, ControlFlow &Flow, ScalarEvolution &SE)
    : K(K), Flow(Flow), SE(SE) {}

void BlockFacts::add(const BlockFacts &Other) {
  auto Unite = [](auto &Own, const auto &More) {
    for (const auto &Fact : More)
      if (!is_contained(Own, Fact))
        Own.push_back(Fact);
  };
  Unite(NonNegative, Other.NonNegative);
  Unite(NonZero, Other.NonZero);
  Unite(Multiples, Other.Multiples);
}

bool BlockFacts::includes(const BlockFacts &Other) const {
  auto Has = [](const auto &Own, const auto &More) {
    return all_of(More,
                  [&](const auto &Fact) { return is_contained(Own, Fact); });
  };
  return Has(NonNegative, Other.NonNegative) && Has(NonZero, Other.NonZero) &&
         Has(Multiples, Other.Multiples);
}

const SCEV *NestModel::at(Value *V, BasicBlock *Site) {
  return SE.getSCEVAtScope(V, Flow.Loops.getLoopFor(Site));
}

/// A parameter is computed from integer inputs, in a way that cannot trap.
std::optional<Polynomial> NestModel::parameter(const SCEV *S) {
  auto IsUnfit = [&](const SCEV *Part) {
    if (const auto *Leaf = dyn_cast<SCEVUnknown>(Part))
      return !K.isInput(Leaf->getValue()) || !Leaf->getType()->isIntegerTy();
    if (const auto *Quotient = dyn_cast<SCEVUDivExpr>(Part))
      return !isa<SCEVConstant>(Quotient->getRHS()) ||
             Quotient->getRHS()->isZero();
    return !isa<SCEVConstant, SCEVIntegralCastExpr, SCEVCommutativeExpr>(Part);
  };
  if (SCEVExprContains(S, IsUnfit))
    return std::nullopt;
  Parameters.insert(S);
  return Polynomial::of(Trips + 1 + (find(Parameters, S) - Parameters.begin()));
}

/// LLVM computes `i * n` on one path, and uses zero on another where `i` is
/// zero.
std::optional<Polynomial> NestModel::translateJoin(PHINode &Phi,
                                                   BasicBlock *Site) {
  SaveAndRestore Deeper(JoinDepth, JoinDepth + 1);
  const Loop *Around = Flow.Loops.getLoopFor(Phi.getParent());
  if (JoinDepth > MaxJoinDepth || Flow.Loops.isLoopHeader(Phi.getParent()) ||
      (Around && !Around->contains(Site)))
    return std::nullopt;
  SmallVector<Polynomial> Values;
  for (Value *Incoming : Phi.incoming_values()) {
    std::optional<Polynomial> Value =
        translate(at(Incoming, Phi.getParent()), Phi.getParent());
    if (!Value)
      return std::nullopt;
    Values.push_back(*Value);
  }
  auto Serves = [&](const Polynomial &Value, size_t Way) {
    Polynomial Gap = Value - Values[Way];
    BasicBlock *From = Phi.getIncomingBlock(Way);
    SmallVector<Comparison> Known = comparisonsOn(From, Phi.getParent());
    if (BasicBlock *Before = From->getSinglePredecessor())
      append_range(Known, comparisonsOn(Before, From));
    for (const Comparison &C : Known)
      if (Gap != 0 && C.Predicate == CmpInst::ICMP_EQ &&
          Flow.Loops.getLoopFor(C.Site) == Around)
        if (std::optional<Polynomial> Zero = difference(C); Zero && *Zero != 0)
          Gap.takeMultiplesOf(*Zero);
    return Gap == 0;
  };
  for (const Polynomial &Value : Values)
    if (all_of(seq(Values.size()),
               [&](size_t Way) { return Serves(Value, Way); }))
      return Value;
  return std::nullopt;
}

/// ScalarEvolution does not always see that a guard decides a minimum.
std::optional<Polynomial> NestModel::translateExtremum(const SCEVMinMaxExpr &S,
                                                       BasicBlock *Site) {
  if (S.getNumOperands() != 2 || !ByBlock.contains(Site))
    return std::nullopt;
  BlockFacts Facts = factsAt(Site);
  Reading How =
      isa<SCEVSMaxExpr, SCEVSMinExpr>(S) ? Reading::Signed : Reading::Unsigned;
  std::optional<Polynomial> High = read(S.getOperand(0), Site, How),
                            Low = read(S.getOperand(1), Site, How);
  auto Implies = [&](const Polynomial &Fact) {
    Polynomial Margin = *High - *Low - Fact;
    return Margin.isValid() && Margin.degree() == 0 && Margin.constant() >= 0;
  };
  for (int Tries = 0; High && Low && Tries < 2; ++Tries, std::swap(High, Low))
    if (any_of(Facts.NonNegative, Implies))
      return isa<SCEVSMaxExpr, SCEVUMaxExpr>(S) ? High : Low;
  return std::nullopt;
}

/// Pointers are translated to their distance from their base.
std::optional<Polynomial> NestModel::translate(const SCEV *S,
                                               BasicBlock *Site) {
  if (isa<SCEVCouldNotCompute>(S) ||
      S->getExpressionSize() > MaxExpressionSize ||
      SE.getTypeSizeInBits(S->getType()) > 64)
    return std::nullopt;
  if (const auto *Number = dyn_cast<SCEVConstant>(S))
    return Number->getAPInt().getSExtValue();
  if (const auto *Cut = dyn_cast<SCEVTruncateExpr>(S))
    return translate(Cut->getOperand(), Site);
  // Narrow unsigned numbers do use their top bit. Odd widths are what LLVM
  // leaves of an `int` that is multiplied by a power of two.
  if (isa<SCEVSignExtendExpr, SCEVZeroExtendExpr>(S) &&
      S->operands()[0]->getType()->getIntegerBitWidth() > 16)
    return read(S->operands()[0], Site,
                isa<SCEVSignExtendExpr>(S) ? Reading::Signed
                                           : Reading::Unsigned);
  if (const auto *Leaf = dyn_cast<SCEVUnknown>(S)) {
    if (Leaf->getValue() == K.iteration())
      return Polynomial::of(0);
    if (auto *Phi = dyn_cast<PHINode>(Leaf->getValue()); Phi && !Given)
      return translateJoin(*Phi, Site);
    if (S->getType()->isPointerTy() &&
        (K.isInput(Leaf->getValue()) ||
         isa<GlobalValue, LoadInst>(Leaf->getValue())))
      return 0;
  }
  if (!isa<SCEVAddExpr, SCEVMulExpr, SCEVAddRecExpr>(S)) {
    std::optional<Polynomial> Fixed = parameter(S);
    const auto *Extremum = dyn_cast<SCEVMinMaxExpr>(S);
    if (!Fixed && Extremum)
      Fixed = translateExtremum(*Extremum, Site);
    return !Fixed && Given ? translateChoice(S, Site) : Fixed;
  }

  SmallVector<Polynomial> Operands;
  for (const SCEV *Operand : S->operands()) {
    std::optional<Polynomial> Value = translate(Operand, Site);
    if (!Value)
      return std::nullopt;
    Operands.push_back(*Value);
  }
  if (const auto *Moving = dyn_cast<SCEVAddRecExpr>(S)) {
    const Loop *L = Moving->getLoop();
    if (!Moving->isAffine() || !L->contains(Site) ||
        L->getLoopDepth() >= NumCounters)
      return std::nullopt;
    return Operands[0] + Operands[1] * Polynomial::of(L->getLoopDepth());
  }
  Polynomial Result = Operands[0];
  for (const Polynomial &Operand : drop_begin(Operands))
    Result = isa<SCEVAddExpr>(S) ? Result + Operand : Result * Operand;
  return Result;
}

std::optional<Polynomial> NestModel::read(const SCEV *S, BasicBlock *Site,
                                          Reading How) {
  std::optional<Polynomial> Value = translate(S, Site);
  if (!Value || How == Reading::Modular)
    return Value;
  auto Bits = static_cast<int64_t>(SE.getTypeSizeInBits(S->getType()));
  if (How == Reading::Signed &&
      (isa<SCEVConstant>(S) || Parameters.contains(S)))
    return Value;
  note(Site, *Value, How == Reading::Signed ? minIntN(Bits) : 0, maxIntN(Bits));
  return Value;
}

void NestModel::note(BasicBlock *Site, const Polynomial &Value, int64_t Min,
                     int64_t Max) {
  Place Where = {Site, Given ? &Cases.emplace_back(factsSoFar(Site)) : nullptr};
  Assumptions.push_back({Where, Value, Min, Max});
}

bool NestModel::tentatively(function_ref<bool()> Try) {
  auto Before = std::tuple(Parameters, ByBlock, Axioms, Given);
  size_t Assumed = Assumptions.size();
  if (Try())
    return true;
  std::tie(Parameters, ByBlock, Axioms, Given) = std::move(Before);
  Assumptions.resize(Assumed);
  return false;
}

void NestModel::survey(function_ref<void()> Look) {
  SetVector<const SCEV *> Found;
  tentatively([&] {
    Look();
    Found = Parameters;
    return false;
  });
  Parameters = std::move(Found);
}

std::optional<Polynomial>
NestModel::attempt(function_ref<std::optional<Polynomial>()> Translate,
                   function_ref<bool(const Polynomial &)> Accept) {
  size_t Assumed = Assumptions.size(), Known = Parameters.size();
  std::optional<Polynomial> Value;
  auto Try = [&] {
    Value = Translate();
    return Value && Value->isValid() && Accept(*Value);
  };
  // Only within a case does a translation find facts.
  if (Given ? tentatively(Try) : Try())
    return Value;
  Assumptions.resize(Assumed);
  while (Parameters.size() > Known)
    Parameters.pop_back();
  return std::nullopt;
}

std::optional<Polynomial> NestModel::affine(const SCEV *S, BasicBlock *Site,
                                            Reading How) {
  // An affine value cannot wrap around in 64 bits. Nor can a count or size be
  // negative there: the loop would never end.
  if (!isa<SCEVCouldNotCompute>(S) && S->getType()->isIntegerTy(64))
    How = Reading::Modular;
  return attempt([&] { return read(S, Site, How); },
                 [](const Polynomial &Value) { return Value.isAffine(); });
}

std::optional<Polynomial> NestModel::offset(Value *Pointer, BasicBlock *Site) {
  return attempt([&] { return translate(at(Pointer, Site), Site); },
                 [](const Polynomial &) { return true; });
}

std::optional<Polynomial> NestModel::size(Value *Bytes, BasicBlock *Site) {
  return affine(at(Bytes, Site), Site, Reading::Unsigned);
}

std::optional<Polynomial> NestModel::invariant(const SCEV *S) {
  return attempt([&] { return translate(S, Flow.Dominators.getRoot()); },
                 std::mem_fn(&Polynomial::isInvariant));
}

std::optional<Polynomial> NestModel::rounds(const Loop &L) {
  if (L.getExitingBlock() != L.getLoopLatch())
    return std::nullopt;
  const SCEV *Count = SE.getBackedgeTakenCount(&L);
  BasicBlock *Site = L.getLoopPreheader();
  if (std::optional<Polynomial> Plain = affine(Count, Site, Reading::Unsigned))
    return Plain;
  factsAt(Site);
  return affine(Count, Site, Reading::Unsigned);
}

std::optional<Polynomial> NestModel::difference(const Comparison &C) {
  Type *Ty = C.Left->getType();
  if (!Ty->isIntegerTy(32) && !Ty->isIntegerTy(64))
    return std::nullopt;
  bool Unsigned = CmpInst::isUnsigned(C.Predicate);
  // `(unsigned)(j - 1) < n - 2` tests a range, and means to wrap around.
  auto Side = [&](Value *V) -> std::optional<Polynomial> {
    std::optional<Polynomial> Value =
        read(at(V, C.Site), C.Site,
             Unsigned              ? Reading::Unsigned
             : Ty->isIntegerTy(64) ? Reading::Modular
                                   : Reading::Signed);
    if (!Value || !Value->isAffine() ||
        (Unsigned && Value->constant() < 0 &&
         (!Value->isInvariant() || Value->degree() == 0)))
      return std::nullopt;
    return Value;
  };
  return attempt(
      [&]() -> std::optional<Polynomial> {
        std::optional<Polynomial> Left = Side(C.Left), Right = Side(C.Right);
        return Left && Right ? std::optional(*Left - *Right) : std::nullopt;
      },
      // A test of inputs that nothing else depends on is not worth its checks.
      [&, Known = Parameters.size()](const Polynomial &Value) {
        return Value.isAffine() &&
               (!Value.isInvariant() || Parameters.size() == Known);
      });
}

/// What is not negative if an order holds between sides that differ by \p Gap.
static Polynomial marginOf(CmpInst::Predicate Order, const Polynomial &Gap) {
  bool Below = ICmpInst::isLT(Order) || ICmpInst::isLE(Order);
  return Gap * (Below ? -1 : 1) - CmpInst::isStrictPredicate(Order);
}

bool NestModel::assume(const Comparison &C) {
  if (ICmpInst::isEquality(C.Predicate) || !C.Left->getType()->isIntegerTy()) {
    BlockFacts Needed;
    addGuard(C, Needed);
    for (const Polynomial &Fact : Needed.NonNegative)
      note(C.Site, Fact, 0, INT64_MAX);
    return !Needed.NonNegative.empty();
  }
  // Unlike a fact, an assumption need not be affine.
  Reading How =
      CmpInst::isUnsigned(C.Predicate) ? Reading::Unsigned : Reading::Signed;
  std::optional<Polynomial> Left = read(at(C.Left, C.Site), C.Site, How),
                            Right = read(at(C.Right, C.Site), C.Site, How);
  if (!Left || !Right)
    return false;
  Polynomial Margin = marginOf(C.Predicate, *Left - *Right);
  note(C.Site, Margin, 0, INT64_MAX);
  return Margin.isValid();
}

SmallVector<Symbol, 2> NestModel::directions() {
  SmallVector<Symbol, 2> Found;
  for (auto [Index, S] : enumerate(Parameters))
    if (const auto *Leaf = dyn_cast<SCEVUnknown>(S);
        Leaf && is_contained(K.Directions,
                             cast<Argument>(Leaf->getValue())->getArgNo()))
      Found.push_back(Trips + 1 + Index);
  return Found;
}

void NestModel::assumeUnit(Symbol Direction) {
  Polynomial Unit = Polynomial::of(Direction);
  note(Flow.Dominators.getRoot(), Unit * Unit, 1, 1);
  Axioms.add({{Unit + 1, Unit * -1 + 1}, {}});
}

void NestModel::addGuard(const Comparison &C, BlockFacts &Facts) {
  std::optional<Polynomial> Gap = difference(C);
  if (!Gap) {
    Facts.Exact = false;
  } else if (C.Predicate == CmpInst::ICMP_EQ) {
    Facts.NonNegative.append({*Gap, *Gap * -1});
  } else if (C.Predicate != CmpInst::ICMP_NE) {
    Facts.NonNegative.push_back(marginOf(C.Predicate, *Gap));
  } else if (auto *Edge = find_if(Facts.NonNegative,
                                  [&](const Polynomial &Fact) {
                                    return Fact == *Gap || Fact == *Gap * -1;
                                  });
             Edge != Facts.NonNegative.end()) {
    Facts.NonNegative.push_back(*Edge - 1);
  } else {
    Facts.NonZero.push_back(*Gap);
  }
}

/// Translates \p Count. For `j += 2` from a start that differs from row to row,
/// that is a quotient, and \p Counter is multiplied instead.
std::optional<Polynomial>
NestModel::roundsByStep(const SCEV *Count, const Loop &L, Polynomial &Counter) {
  BasicBlock *Site = L.getLoopPreheader();
  // Fortran counts the trips, and LLVM takes one off unless there are none.
  const SCEV *Passes = nullptr;
  if (isa<SCEVAddExpr>(Count))
    for (const SCEV *Term : Count->operands())
      if (Count == SE.getMinusSCEV(
                       Term, SE.getUMinExpr(SE.getOne(Term->getType()), Term)))
        Passes = Term;
  const auto *Quotient = dyn_cast<SCEVUDivExpr>(Passes ? Passes : Count);
  const auto *Divisor =
      Quotient ? dyn_cast<SCEVConstant>(Quotient->getRHS()) : nullptr;
  if (!Given || !Divisor || !Divisor->getAPInt().isIntN(7) || Divisor->isZero())
    return read(Count, Site, Reading::Unsigned);

  int64_t Step = Divisor->getAPInt().getSExtValue();
  Counter = Counter * Step;
  std::optional<Polynomial> Span =
      read(Quotient->getLHS(), Site, Reading::Unsigned);
  if (Span && Passes) {
    Span = *Span - Step;
    note(Site, *Span, 0, INT64_MAX);
  }
  return Span;
}

void NestModel::addCounter(const Loop &L, BlockFacts &Facts) {
  if (L.getLoopDepth() >= NumCounters) {
    Facts.Exact = false;
    return;
  }
  Polynomial Counter = Polynomial::of(L.getLoopDepth());
  Facts.NonNegative.push_back(Counter);
  std::optional<Polynomial> Last = rounds(L);
  if (!Last) {
    Facts.Exact = false;
    // With another way out, a count such as SIZE_MAX may stand for no limit.
    const SCEV *Count = SE.getExitCount(&L, L.getLoopLatch());
    Last = attempt([&] { return roundsByStep(Count, L, Counter); },
                   std::mem_fn(&Polynomial::isAffine));
  }
  if (Last)
    Facts.NonNegative.push_back(*Last - Counter);
}

BlockFacts NestModel::factsAt(BasicBlock *Block) {
  if (auto Known = ByBlock.find(Block); Known != ByBlock.end())
    return Known->second;
  BlockFacts Facts;
  const DomTreeNode *Parent = Flow.Dominators.getNode(Block)->getIDom();
  if (!Parent) {
    Polynomial Row = Polynomial::of(0);
    Facts.NonNegative = {Row, Polynomial::of(Trips) - 1 - Row};
    if (K.Rounds)
      if (std::optional<Polynomial> Last =
              affine(at(K.Rounds, Block), Block, Reading::Unsigned))
        Facts.NonNegative.push_back(*Last - Row);
    return ByBlock[Block] = Facts;
  }

  // What was known within a loop that has ended is of no use.
  BasicBlock *Before = Parent->getBlock();
  while (const Loop *Left = Flow.Loops.getLoopFor(Before)) {
    if (Left->contains(Block))
      break;
    Before = Left->getLoopPreheader();
  }
  Facts = factsAt(Before);
  if (Flow.Loops.isLoopHeader(Block)) {
    addCounter(*Flow.Loops.getLoopFor(Block), Facts);
  } else if (!Flow.PostDominators.dominates(Block, Before)) {
    bool Direct = Block->getSinglePredecessor() == Before;
    auto *Branch = cast<BranchInst>(Before->getTerminator());
    SmallVector<Comparison> Guards;
    if (Direct)
      Guards = comparisonsOn(Before, Block);
    Facts.Exact &= !Guards.empty() && isa<ICmpInst>(Branch->getCondition());
    for (const Comparison &C : Guards)
      addGuard(C, Facts);
  }
  return ByBlock[Block] = Facts;
}

/// Fourier-Motzkin elimination, from the innermost counter outwards.
static void addLowerBounds(const Polynomial &Value, const BlockFacts &Facts,
                           Symbol Counters, unsigned &Eliminations,
                           SmallVectorImpl<Polynomial> &Out) {
  if (!Value.isAffine() || Out.size() == MaxBounds)
    return;
  if (Counters == 0) {
    auto *Alike = find_if(Out, [&](const Polynomial &Old) {
      return (Old - Value).degree() == 0;
    });
    if (Alike == Out.end())
      Out.push_back(Value);
    else if (Alike->constant() < Value.constant())
      *Alike = Value;
    return;
  }
  Symbol Counter = Counters - 1;
  int64_t Factor = Value.factorOf(Counter).constant();
  if (Factor == 0)
    return addLowerBounds(Value, Facts, Counter, Eliminations, Out);
  for (const Polynomial &Fact : reverse(Facts.NonNegative))
    if (int64_t Own = Fact.factorOf(Counter).constant();
        Own && Factor % Own == 0 && Factor / Own > 0 &&
        all_of(seq(Counters, NumCounters),
               [&](Symbol Inner) { return Fact.factorOf(Inner) == 0; }) &&
        Eliminations++ < MaxEliminations)
      addLowerBounds(Value - Fact * (Factor / Own), Facts, Counter,
                     Eliminations, Out);
}

std::optional<Interval> NestModel::bound(const Polynomial &Value, Place Where) {
  Interval Result;
  unsigned ForLows = 0, ForHighs = 0;
  addLowerBounds(Value, factsAt(Where), NumCounters, ForLows, Result.Lows);
  addLowerBounds(Value * -1, factsAt(Where), NumCounters, ForHighs,
                 Result.Highs);
  for (Polynomial &High : Result.Highs)
    High = High * -1;
  if (Result.Lows.empty() || Result.Highs.empty())
    return std::nullopt;
  return Result;
}
