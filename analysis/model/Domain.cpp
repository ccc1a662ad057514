//===- Domain.cpp - What is known to hold where an access runs ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/model/Domain.h"

#include "analysis/kernel/LLVMCompat.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

/// How deep the analysis looks through selects and PHIs.
static constexpr unsigned MaxDepth = 6;

static void addComparisons(Value *Condition, bool Holds, BasicBlock *Site,
                           SmallVectorImpl<Comparison> &Out,
                           unsigned Depth = 0) {
  Value *A = nullptr, *B = nullptr;
  if (Holds ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
            : match(Condition, m_LogicalOr(m_Value(A), m_Value(B)))) {
    for (Value *Half : {A, B})
      if (Depth < MaxDepth)
        addComparisons(Half, Holds, Site, Out, Depth + 1);
  } else if (auto *Compare = dyn_cast<ICmpInst>(Condition)) {
    Type *Ty = Compare->getOperand(0)->getType();
    if (Ty->getPrimitiveSizeInBits() > 64)
      return;
    CmpInst::Predicate Predicate = signedPredicate(*Compare);
    Out.push_back({Holds ? Predicate : CmpInst::getInversePredicate(Predicate),
                   Compare->getOperand(0), Compare->getOperand(1), Site});
  }
}

SmallVector<Comparison> spwave::comparisonsIn(Value *Condition, bool Holds,
                                              BasicBlock *Site) {
  SmallVector<Comparison> Found;
  addComparisons(Condition, Holds, Site, Found);
  return Found;
}

SmallVector<Comparison> spwave::comparisonsOn(BasicBlock *From,
                                              BasicBlock *To) {
  auto *Branch = cast<BranchInst>(From->getTerminator());
  if (Branch->isUnconditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return {};
  return comparisonsIn(Branch->getCondition(), Branch->getSuccessor(0) == To,
                       From);
}

SmallVector<Comparison> Domain::comparisonsAt(BasicBlock *Block) const {
  SmallVector<Comparison> Found;
  for (const DomTreeNode *Node = Model.flow().Dominators.getNode(Block); Node;
       Node = Node->getIDom())
    if (BasicBlock *From = Node->getBlock()->getSinglePredecessor())
      append_range(Found, comparisonsOn(From, Node->getBlock()));
  return Found;
}

void Domain::addFacts(const Comparison &C, Facts &Out) {
  Affine Low = Model.affine(C.Left), High = Model.affine(C.Right);
  if (C.Predicate == CmpInst::ICMP_EQ)
    return Out.append({High - Low, Low - High});
  if (C.Predicate == CmpInst::ICMP_NE)
    return;
  if (ICmpInst::isGT(C.Predicate) || ICmpInst::isGE(C.Predicate))
    std::swap(Low, High);
  // If the greater of two unsigned numbers has no sign bit, neither has one.
  if (CmpInst::isUnsigned(C.Predicate)) {
    std::optional<Affine> Positive = Model.assumeAtLeast(High, 0, C.Site);
    if (!Positive || C.Left->getType()->getScalarSizeInBits() % 32)
      return;
    High = *Positive;
  }
  Out.push_back(High - Low - CmpInst::isStrictPredicate(C.Predicate));
}

/// Whether Sign * (Change - Variable) >= 0, where \p Change is what \p Variable
/// becomes on some path through \p L. Adds its assumptions to \p Proof.
bool Domain::neverFalls(const Affine &Change, const Affine &Variable, int Sign,
                        const Loop &L, unsigned Depth, Affine &Proof) {
  Proof.assume(Change.assumptions());
  if (((Change - Variable) * Sign).minimum() >= 0)
    return true;
  for (Affine::Part P : Change.parts()) {
    auto *Choice = dyn_cast_if_present<Instruction>(P.T->Value);
    if (Depth == MaxDepth || !isa_and_present<PHINode, SelectInst>(Choice) ||
        Model.flow().Loops.getLoopFor(Choice->getParent()) != &L ||
        (Choice->getParent() == L.getHeader() && isa<PHINode>(Choice)))
      continue;
    return all_of(
        drop_begin(Choice->operands(), isa<SelectInst>(Choice)),
        [&](Value *Option) {
          Affine Chosen = Change.substituted(*P.T, Model.affine(Option));
          return Chosen.isSmall() &&
                 neverFalls(Chosen, Variable, Sign, L, Depth + 1, Proof);
        });
  }
  return false;
}

/// Finds an invariant that \p Next does not exceed when \p L goes round again.
/// \p Step is how much it grows each time, or zero if that is not constant.
std::optional<Affine> Domain::findLimit(const Affine &Next, int64_t Step,
                                        const Affine &Start, const Loop &L) {
  SmallVector<Comparison> Conditions =
      comparisonsOn(L.getLoopLatch(), L.getHeader());
  append_range(Conditions, comparisonsAt(L.getLoopLatch()));
  for (const Comparison &C : Conditions) {
    if (!L.contains(C.Site))
      break;
    Facts Known;
    addFacts(C, Known);
    for (const Affine &Fact : Known)
      if (!Model.variesIn(Fact + Next, L))
        return Fact + Next;
    if (C.Predicate != CmpInst::ICMP_NE || Step <= 0)
      continue;
    // A counter that stops at a value cannot have stepped over it.
    Affine Gap = Model.affine(C.Right) - Model.affine(C.Left);
    for (const Affine &Stop : {Next + Gap, Next - Gap})
      if (!Model.variesIn(Stop, L) && (Stop - Start).dividedBy(Step))
        return Stop - Step;
  }
  return std::nullopt;
}

void Domain::addBounds(PHINode &Phi, const Loop &L, Facts &Out) {
  Affine Variable = Model.affine(&Phi);
  if (Variable.parts().size() != 1 || Variable.parts()[0].T->Value != &Phi)
    return;
  Affine Start =
      Model.affine(Phi.getIncomingValueForBlock(L.getLoopPreheader()));
  Affine Next = Model.affine(Phi.getIncomingValueForBlock(L.getLoopLatch()));
  for (int Sign : {1, -1}) {
    Affine Proof;
    if (!neverFalls(Next, Variable, Sign, L, 0, Proof))
      continue;
    Out.push_back((Variable - Start) * Sign + Proof);
    Affine Step = (Next - Variable) * Sign;
    std::optional<Affine> Limit = findLimit(
        Next * Sign, Step.isConstant() ? Step.constant() : 0, Start * Sign, L);
    // The test at the bottom says nothing of the first iteration.
    if (std::optional<Affine> Room =
            Limit ? Model.assumeAtLeast(*Limit - Start * Sign, 0,
                                        L.getLoopPreheader())
                  : std::nullopt)
      Out.push_back(*Room + (Start - Variable) * Sign + Proof);
    return;
  }
}

ArrayRef<Affine> Domain::factsAt(BasicBlock *Block) {
  auto [Place, New] = ByBlock.try_emplace(Block);
  Facts &Out = Place->second;
  if (!New)
    return Out;
  const ControlFlow &Flow = Model.flow();
  if (Flow.Loops.isLoopHeader(Block))
    for (PHINode &Phi : Block->phis())
      if (Phi.getType()->isIntOrPtrTy() &&
          Phi.getType()->getPrimitiveSizeInBits() <= 64)
        addBounds(Phi, *Flow.Loops.getLoopFor(Block), Out);
  if (BasicBlock *From = Block->getSinglePredecessor())
    for (const Comparison &C : comparisonsOn(From, Block))
      addFacts(C, Out);
  erase_if(Out, [](const Affine &Fact) { return !Fact.isSmall(); });
  if (const DomTreeNode *Parent = Flow.Dominators.getNode(Block)->getIDom())
    append_range(Out, factsAt(Parent->getBlock()));
  return Out;
}

std::optional<Affine> Domain::minimize(Affine E, BasicBlock *Block,
                                       const Loop &L) {
  for (Affine::Part P : SmallVector<Affine::Part>(E.parts())) {
    if (!Model.variesIn(Affine(*P.T), L))
      continue;
    // Subtract a multiple of a fact that cancels the term and adds no other.
    ArrayRef<Affine> Known = factsAt(Block);
    const Affine *Fact = find_if(Known, [&](const Affine &F) {
      int64_t Own = F.factorOf(*P.T);
      return Own && P.Factor % Own == 0 && P.Factor / Own > 0 &&
             !Model.variesIn(F.substituted(*P.T, 0), L);
    });
    if (Fact == Known.end())
      return std::nullopt;
    E = E - *Fact * (P.Factor / Fact->factorOf(*P.T));
    if (!E.isSmall())
      return std::nullopt;
  }
  return E;
}

std::optional<Affine> Domain::maximize(const Affine &E, BasicBlock *Block,
                                       const Loop &L) {
  std::optional<Affine> Negated = minimize(E * -1, Block, L);
  return Negated ? std::optional(*Negated * -1) : std::nullopt;
}

const Loop *Domain::finishedLoopIn(const Affine &E,
                                   const BasicBlock *Block) const {
  for (Affine::Part P : E.parts())
    if (auto *I = dyn_cast_if_present<Instruction>(P.T->Value))
      if (const Loop *L = Model.flow().Loops.getLoopFor(I->getParent());
          L && !L->contains(Block))
        return L;
  return nullptr;
}
