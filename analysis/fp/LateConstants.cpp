//===- LateConstants.cpp - Values that may yet become constants -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/fp/LateConstants.h"
#include "analysis/fp/LoopHints.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

/// For a pointer, this means that its place within its object is a constant.
static constexpr LateConstant AnyConstant = {.Possible = true};

LateConstant LateConstant::merge(const LateConstant &Other) const {
  LateConstant Result = Possible ? *this : Other;
  if (Possible && Other.Possible && Only != Other.Only)
    Result.Only = nullptr;
  return Result;
}

bool LateConstants::isCounted(const Loop &L) const {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  return SE.getSmallConstantTripCount(&L) || mayUnrollFully(L, SE) ||
         any_of(Exiting, [&](BasicBlock *Block) {
           auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
           return Branch && of(Branch->getCondition()).Possible;
         });
}

/// Whether \p L is an innermost loop, or may become one.
bool LateConstants::mayFlatten(const Loop &L) const {
  return all_of(L, [&](const Loop *Inner) {
    return isCounted(*Inner) && mayFlatten(*Inner);
  });
}

LateConstants::Peeling LateConstants::peelingOf(const Loop &L) const {
  if (forbidsCopies(L))
    return Peeling::None;
  if (asksForUnrolling(L) || mayUnrollFully(L, SE))
    return Peeling::Any;
  if (!mayRepeatBody(L))
    return Peeling::None;
  bool Flat = mayFlatten(L);
  if (Flat && (isShortByProfile(L) || settlesEarly(L, SE)))
    return Peeling::Any;
  // However long a counted loop is, what its vectors leave over is unrolled.
  if (Flat && !setsErrno(L) && !hasRecurrence(L))
    return isCounted(L) ? Peeling::Any : Peeling::First;
  return startsFromLiteral(L) && L.isRotatedForm() ? Peeling::None
                                                   : Peeling::First;
}

LateConstant LateConstants::of(Value *V) const {
  if (auto *Literal = dyn_cast<Constant>(V))
    return {.Possible = !isa<UndefValue>(Literal), .Only = Literal};
  if (isa<Instruction>(V))
    return Values.lookup(V);
  // The rounding mode of a constrained operation is metadata.
  return {.Possible = V->getType()->isPointerTy() || isa<MetadataAsValue>(V)};
}

LateConstant LateConstants::evaluateHeader(PHINode &Phi, const Loop &L) const {
  bool Cycles = mayRepeatBody(L) && mayCycle(Phi, L);
  Peeling Apart = Cycles ? Peeling::Any : Copies.lookup(&L);
  LateConstant Result;
  for (Use &Incoming : Phi.incoming_values())
    if (Apart == Peeling::Any || (Apart == Peeling::First &&
                                  !L.contains(Phi.getIncomingBlock(Incoming))))
      Result = Result.merge(of(Incoming));
  // Whatever it starts from, a variable that is shifted runs out of bits.
  if (Apart == Peeling::Any && any_of(Phi.incoming_values(), [&](Value *Next) {
        return match(Next, m_Shift(m_Specific(&Phi), m_Value())) ||
               match(Next, m_IDiv(m_Specific(&Phi), m_Value()));
      }))
    Result = Result.merge(of(Constant::getNullValue(Phi.getType())));
  return Result;
}

LateConstant LateConstants::evaluateChoice(Instruction &Choice) const {
  auto Arms = drop_begin(Choice.operand_values(), isa<SelectInst>(Choice));
  // Nothing copies a loop for the sake of one way into it.
  if (!Loops.getLoopFor(Choice.getParent()) &&
      !all_of(Arms, [&](Value *V) { return of(V).Possible; }))
    return {};
  LateConstant Result;
  for (Value *Arm : Arms)
    Result = Result.merge(of(Arm));
  return Result;
}

static SmallVector<const Value *> objectsOf(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return Objects;
}

LateConstant LateConstants::evaluateLoad(LoadInst &Load) const {
  LateConstant Place = of(Load.getPointerOperand()), Result;
  if (Load.isVolatile() || !Place.Possible)
    return Result;
  auto Add = [&](LateConstant Held) {
    if (Held.Only && Held.Only->getType() != Load.getType())
      Held.Only =
          ConstantFoldLoadFromUniformValue(Held.Only, Load.getType(), Query.DL);
    Result = Result.merge(Held);
  };
  for (const Value *Object : objectsOf(Load.getPointerOperand())) {
    if (const auto *Table = dyn_cast<GlobalVariable>(Object);
        Table && Table->isConstant() && Table->hasDefinitiveInitializer())
      Add({.Possible = true,
           .Only = Place.Only ? ConstantFoldLoadFromConstPtr(
                                    Place.Only, Load.getType(), Query.DL)
                              : nullptr});
    Add(Contents.lookup({Object, nullptr}));
    for (const Loop *L = Loops.getLoopFor(Load.getParent()); L;
         L = L->getParentLoop())
      Add(Contents.lookup({Object, L}));
  }
  return Result;
}

LateConstant LateConstants::evaluateOperation(Instruction &I) const {
  auto *Call = dyn_cast<CallBase>(&I);
  LateConstant Result = {.Possible = true};
  bool AllKnown = true, Substitutes = false;
  SmallVector<Value *, 4> Operands;
  for (Value *Operand : I.operand_values()) {
    LateConstant State = isa<UndefValue>(Operand)
                             ? LateConstant{true, cast<Constant>(Operand)}
                             : of(Operand);
    // Only the linker can tell where an object is.
    if (!State.Only && Operand->getType()->isPointerTy() &&
        !I.getType()->isPtrOrPtrVectorTy())
      State = {};
    Result.Possible &= State.Possible;
    AllKnown &= State.Only != nullptr;
    Substitutes |= State.Only && State.Only != Operand;
    Operands.push_back(State.Only ? State.Only : Operand);
  }
  if (Call && !isa<IntrinsicInst>(Call) &&
      !(Call->getCalledFunction() &&
        canConstantFoldCallTo(Call, Call->getCalledFunction())))
    return {};
  if (Substitutes || AllKnown)
    Result.Only = dyn_cast_or_null<Constant>(
        simplifyInstructionWithOperands(&I, Operands, Query));
  Result.Possible |= Result.Only != nullptr;
  return Result;
}

/// Finds what is left of counters whose starts cancel, as in `j - i` when `j`
/// starts from `i`.
LateConstant LateConstants::evaluateDistance(Instruction &I) const {
  const Loop *Own = Loops.getLoopFor(I.getParent());
  if (!Own || !mayBeCopied(*Own) || !SE.isSCEVable(I.getType()) ||
      !isa<BinaryOperator, GetElementPtrInst>(I))
    return {};
  const SCEV *Distance = SE.getSCEV(&I);
  if (I.getType()->isPointerTy())
    Distance = SE.removePointerBase(Distance);
  bool Once = true;
  if (SCEVExprContains(Distance, [&](const SCEV *Part) {
        const auto *Counter = dyn_cast<SCEVAddRecExpr>(Part);
        Once &= !Counter || Copies.lookup(Counter->getLoop()) == Peeling::First;
        return Counter ? !mayBeCopied(*Counter->getLoop())
                       : isa<SCEVUnknown>(Part);
      }))
    return {};
  if (I.getType()->isPointerTy())
    return AnyConstant;
  while (const auto *Counter = dyn_cast<SCEVAddRecExpr>(Distance))
    Distance = Counter->getStart();
  const auto *First = dyn_cast<SCEVConstant>(Distance);
  return {.Possible = true,
          .Only = Once && First ? First->getValue() : nullptr};
}

LateConstant LateConstants::evaluate(Instruction &I) const {
  // Such a pointer is the start of an object of its own.
  if (isa<AllocaInst>(I) || (I.getType()->isPointerTy() &&
                             isa<LoadInst, CallBase, ExtractValueInst>(I)))
    return AnyConstant;
  if (isPeriodic(I, SE))
    return AnyConstant;
  if (auto *Phi = dyn_cast<PHINode>(&I);
      Phi && Loops.isLoopHeader(I.getParent()))
    return evaluateHeader(*Phi, *Loops.getLoopFor(I.getParent()));
  if (isa<PHINode, SelectInst>(I))
    return evaluateChoice(I);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return evaluateLoad(*Load);
  if (I.isEHPad() || I.isAtomic())
    return {};
  LateConstant Result = evaluateOperation(I);
  return Result.Possible ? Result : Result.merge(evaluateDistance(I));
}

void LateConstants::noteWrite(Instruction &I) {
  Value *Target = I.getOperand(isa<StoreInst>(I));
  LateConstant Held = of(I.getOperand(!isa<StoreInst>(I)));
  if (auto *Copy = dyn_cast<MemTransferInst>(&I)) {
    Held = {};
    for (const Value *Source : objectsOf(Copy->getRawSource())) {
      const auto *Table = dyn_cast<GlobalVariable>(Source);
      Held.Possible |= (Table && Table->isConstant()) ||
                       Contents.lookup({Source, nullptr}).Possible;
    }
  }
  if (!Held.Possible || !of(Target).Possible)
    return;
  // No store is forwarded out of a loop that remains.
  const Loop *Reach = remainingLoopAround(I, Loops, SE);
  for (const Value *Object : objectsOf(Target))
    raise(Contents[{Object, Reach}], Held);
}

void LateConstants::raise(LateConstant &State, const LateConstant &New) {
  LateConstant Merged = State.merge(New);
  Changed |= Merged != State;
  State = Merged;
}

LateConstants::LateConstants(Function &F, const LoopInfo &Loops,
                             ScalarEvolution &SE,
                             const TargetLibraryInfo &Library)
    : Loops(Loops), SE(SE), Query(F.getDataLayout(), &Library) {
  ReversePostOrderTraversal Order(&F);
  while (std::exchange(Changed, false))
    for (BasicBlock *Block : Order) {
      if (Loops.isLoopHeader(Block)) {
        const Loop *L = Loops.getLoopFor(Block);
        Peeling Old = Copies.lookup(L);
        Copies[L] = Old == Peeling::Any ? Old : std::max(Old, peelingOf(*L));
        Changed |= Copies[L] != Old;
      }
      for (Instruction &I : *Block)
        if (isa<StoreInst, MemIntrinsic>(I))
          noteWrite(I);
        else if (!I.getType()->isVoidTy())
          if (LateConstant New = evaluate(I); New.Possible)
            raise(Values[&I], New);
    }
}
