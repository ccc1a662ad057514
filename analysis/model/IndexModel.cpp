//===- IndexModel.cpp - Reads a kernel's indices as affine expressions ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/model/IndexModel.h"

#include "analysis/kernel/LLVMCompat.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

/// No array spans more than an offset of this width, and no address has more.
static constexpr unsigned AddressBits = 60;

IndexModel::IndexModel(const Kernel &K, const IndexDataflow &Dataflow,
                       const ControlFlow &Flow)
    : K(K), Dataflow(Dataflow), Flow(Flow) {
  Term &Iteration = newTerm(Term::Iteration, K.iteration()->getType());
  Iteration.Value = K.iteration();
  Iteration.Min = 0;
  Iteration.Max = INT32_MAX - 1; // The runtime inspects no longer loop.
  Known[K.iteration()] = Affine(Iteration);
  // This finds every load of a term, and keeps the recursion shallow.
  for (BasicBlock *Block : ReversePostOrderTraversal(K.Body.get()))
    for (Instruction &I : *Block)
      if (I.getType()->isIntOrPtrTy() &&
          I.getType()->getPrimitiveSizeInBits() <= 64)
        affine(&I);
}

Term &IndexModel::newTerm(Term::Kind What, Type *Ty) {
  bool Pointer = Ty->isPointerTy();
  unsigned Bits = Pointer ? AddressBits : Ty->getIntegerBitWidth();
  return Terms.emplace_back(Term{What, static_cast<unsigned>(Terms.size()), Ty,
                                 Pointer ? 0 : minIntN(Bits), maxIntN(Bits)});
}

Term &IndexModel::loadTerm(Type *Ty, const Affine &Address) {
  for (Term &T : Terms)
    if (T.What == Term::Load && T.Ty == Ty && T.Address == Address)
      return T;
  Term &New = newTerm(Term::Load, Ty);
  New.Address = Address;
  return New;
}

Affine IndexModel::load(Type *Ty, const Affine &Address) {
  return Affine(loadTerm(Ty, Address)).assume(Address.assumptions());
}

Affine IndexModel::opaque(Value *V) {
  Term &T =
      newTerm(isa<Constant>(V) || K.isInput(V) ? Term::Input : Term::Local,
              V->getType());
  T.Value = V;
  if (auto *Extension = dyn_cast<ZExtInst>(V)) {
    T.Min = 0;
    T.Max = static_cast<int64_t>(
        maxUIntN(Extension->getSrcTy()->getIntegerBitWidth()));
  }
  return Affine(T);
}

Affine IndexModel::affine(Value *V) {
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  std::optional<Affine> Result;
  if (auto *Number = dyn_cast<ConstantInt>(V))
    Result = Number->getSExtValue();
  else if (auto *I = dyn_cast<Instruction>(V))
    Result = interpret(*I);
  else if (auto *Address = dyn_cast<GEPOperator>(V))
    Result = interpretAddress(*Address, &K.Body->getEntryBlock());
  if (!Result || !Result->isSmall())
    Result = opaque(V);
  return Known[V] = *Result;
}

std::optional<Affine> IndexModel::assumeAtLeast(Affine Value, int64_t Min,
                                                BasicBlock *Site) {
  if (Value.minimum() >= Min)
    return Value;
  if (Value.maximum() < Min || !isAvailable(Value, Site))
    return std::nullopt;
  Assumptions.push_back({Site, Value, Min});
  return Value.assume(Assumptions.size() - 1);
}

std::optional<Affine> IndexModel::assumeFits(const Affine &Value, unsigned Bits,
                                             BasicBlock *Site) {
  if (!Value.isSmall())
    return std::nullopt;
  std::optional<Affine> Above = assumeAtLeast(Value, minIntN(Bits), Site);
  std::optional<Affine> Below = assumeAtLeast(Value * -1, -maxIntN(Bits), Site);
  if (!Above || !Below)
    return std::nullopt;
  return Above->assume(Below->assumptions());
}

std::optional<Affine> IndexModel::interpret(Instruction &I) {
  BasicBlock *Site = I.getParent();
  if (auto *Arithmetic = dyn_cast<BinaryOperator>(&I))
    return interpretArithmetic(*Arithmetic);
  switch (I.getOpcode()) {
  case Instruction::SExt:
    return affine(I.getOperand(0));
  case Instruction::ZExt:
    if (I.hasNonNeg())
      return affine(I.getOperand(0));
    // Narrow unsigned indices do use their top bit.
    if (I.getOperand(0)->getType()->getIntegerBitWidth() < 32)
      return std::nullopt;
    return assumeAtLeast(affine(I.getOperand(0)), 0, Site);
  case Instruction::Trunc:
    if (I.getOperand(0)->getType()->getIntegerBitWidth() > 64)
      return std::nullopt;
    if (I.hasNoSignedWrap())
      return affine(I.getOperand(0));
    if (I.getType()->getIntegerBitWidth() < 32)
      return std::nullopt;
    return assumeFits(affine(I.getOperand(0)),
                      I.getType()->getIntegerBitWidth(), Site);
  case Instruction::GetElementPtr:
    return interpretAddress(cast<GEPOperator>(I), Site);
  case Instruction::PHI:
    return Flow.Loops.isLoopHeader(Site) ? interpretInduction(cast<PHINode>(I))
                                         : interpretJoin(cast<PHINode>(I));
  case Instruction::Load: {
    // What a replay supplies may be loaded only where the kernel does so.
    if (Dataflow.isUnavailable(&I) ||
        (K.NumSupplied && K.isSupplied(K.baseOf(I.getOperand(0)))))
      return std::nullopt;
    Affine Address = affine(I.getOperand(0));
    loadTerm(I.getType(), Address).Loads.push_back(cast<LoadInst>(&I));
    return load(I.getType(), Address);
  }
  default:
    return std::nullopt;
  }
}

std::optional<Affine> IndexModel::interpretArithmetic(BinaryOperator &I) {
  unsigned Bits = I.getType()->getIntegerBitWidth();
  Affine Left = affine(I.getOperand(0)), Right = affine(I.getOperand(1)), Exact;
  if (match(&I, m_DisjointOr(m_Value(), m_Value())))
    return Left + Right;
  if (match(&I, m_Not(m_Value())))
    return Left * -1 - 1;
  if (I.getOpcode() == Instruction::Add)
    Exact = Left + Right;
  else if (I.getOpcode() == Instruction::Sub)
    Exact = Left - Right;
  else if (I.getOpcode() == Instruction::Mul &&
           (Left.isConstant() || Right.isConstant()))
    Exact =
        Left.isConstant() ? Right * Left.constant() : Left * Right.constant();
  else if (I.getOpcode() == Instruction::Shl && Right.isConstant() &&
           isUInt<4>(Right.constant()))
    Exact = Left * (int64_t{1} << Right.constant());
  else if (match(&I, m_And(m_Value(), m_SpecificInt(UINT32_MAX))) && Bits == 64)
    return assumeAtLeast(assumeFits(Left, 33, I.getParent()).value_or(-1), 0,
                         I.getParent());
  else
    return std::nullopt;
  Exact.assume(Left.assumptions()).assume(Right.assumptions());
  if (I.hasNoSignedWrap())
    return Exact;
  return Bits < 32 ? std::nullopt : assumeFits(Exact, Bits, I.getParent());
}

std::optional<Affine> IndexModel::interpretAddress(GEPOperator &Address,
                                                   BasicBlock *Site) {
  ScaledIndices Indices;
  APInt Constant(64, 0);
  if (!Address.collectOffset(K.Body->getDataLayout(), 64, Indices, Constant) ||
      !Constant.isSignedIntN(28))
    return std::nullopt;
  std::optional<Affine> Offset = Constant.getSExtValue();
  for (const auto &[Index, Scale] : Indices) {
    if (!Scale.isSignedIntN(28) || Index->getType()->getIntegerBitWidth() > 64)
      return std::nullopt;
    Offset = *Offset + affine(Index) * Scale.getSExtValue();
  }
  if (!Address.hasNoUnsignedSignedWrap())
    Offset = assumeFits(*Offset, AddressBits, Site);
  return Offset ? std::optional(affine(Address.getPointerOperand()) + *Offset)
                : std::nullopt;
}

/// LLVM often computes one index on each of the paths that meet at \p Phi.
std::optional<Affine> IndexModel::interpretJoin(PHINode &Phi) {
  if (Dataflow.isUnavailable(&Phi))
    return std::nullopt;
  Affine Common = affine(Phi.getIncomingValue(0));
  for (Value *Incoming : drop_begin(Phi.incoming_values())) {
    Affine Other = affine(Incoming);
    if (Other != Common)
      return std::nullopt;
    Common.assume(Other.assumptions());
  }
  return Common;
}

/// The constant that each iteration of \p L adds to \p Phi, or zero.
static int64_t stepOf(PHINode &Phi, const Loop &L) {
  Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  APInt Offset(64, 0);
  const APInt *Step = &Offset;
  bool Regular = Phi.getType()->isPointerTy()
                     ? Next->stripAndAccumulateConstantOffsets(
                           Phi.getDataLayout(), Offset, true) == &Phi
                     : match(Next, m_Add(m_Specific(&Phi), m_APInt(Step)));
  return Regular && Step->getBitWidth() <= 64 && Step->isSignedIntN(28)
             ? Step->getSExtValue()
             : 0;
}

/// Expresses the counters of one loop through a single one of them, so that a
/// bound on any is a bound on all.
std::optional<Affine> IndexModel::interpretInduction(PHINode &Phi) {
  const Loop *L = Flow.Loops.getLoopFor(Phi.getParent());
  if (!stepOf(Phi, *L))
    return std::nullopt;
  auto Phis = L->getHeader()->phis();
  auto Leader = find_if(Phis, [&](PHINode &Other) {
    return Other.getType()->isIntegerTy() &&
           Other.getType()->getIntegerBitWidth() >= 32 &&
           std::abs(stepOf(Other, *L)) == 1;
  });
  if (Leader == Phis.end() || &*Leader == &Phi)
    return std::nullopt;

  auto StartOf = [&](PHINode &P) {
    return affine(P.getIncomingValueForBlock(L->getLoopPreheader()));
  };
  Affine Next = affine(Leader->getIncomingValueForBlock(L->getLoopLatch()));
  if (Next != affine(&*Leader) + stepOf(*Leader, *L))
    return std::nullopt;
  Affine Advance = (affine(&*Leader) - StartOf(*Leader)) * stepOf(*Leader, *L) *
                   stepOf(Phi, *L);
  Advance.assume(Next.assumptions());
  if (Phi.getType()->isIntegerTy())
    return assumeFits(StartOf(Phi) + Advance,
                      Phi.getType()->getIntegerBitWidth(), Phi.getParent());
  std::optional<Affine> Offset =
      assumeFits(Advance, AddressBits, Phi.getParent());
  return Offset ? std::optional(StartOf(Phi) + *Offset) : std::nullopt;
}

bool IndexModel::variesIn(const Affine &E, const Loop &L) const {
  return any_of(E.parts(), [&](Affine::Part P) {
    if (P.T->What == Term::Load)
      return variesIn(P.T->Address, L);
    return !L.isLoopInvariant(P.T->Value);
  });
}

bool IndexModel::isAvailable(const Affine &E, const BasicBlock *Site) const {
  return !Dataflow.isInUnavailableLoop(Site) &&
         all_of(E.parts(), [&](Affine::Part P) {
           if (P.T->What == Term::Load)
             return isAvailable(P.T->Address, Site);
           return !Dataflow.isUnavailable(P.T->Value) &&
                  Flow.Dominators.dominates(P.T->Value, Site->getTerminator());
         });
}
