//===- LateConstants.cpp - Values that may yet become constants -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/fp/LateConstants.h"
#include "analysis/Effects.h"
#include "analysis/fp/LoopHints.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

/// A loop that may end sooner is unrolled only if it ends by this count.
static constexpr uint64_t MaxUnrolledBound = 8;
/// No target's unroller makes more instructions than this of a loop.
static constexpr uint64_t MaxUnrolledSize = 1200;
/// The most iterations that stand side by side in a vector loop.
static constexpr uint64_t MaxPeriod = 256;
/// A loop is peeled if its profile shows fewer iterations than this.
static constexpr uint64_t ProfiledTrips = 16;

/// For a pointer, this means that its place within its object is a constant.
static constexpr LateConstant AnyConstant = {.Possible = true};

LateConstant LateConstant::merge(const LateConstant &Other) const {
  LateConstant Result = Possible ? *this : Other;
  if (Possible && Other.Possible) {
    Result.Only = Only == Other.Only ? Only : nullptr;
    Result.Counts = Counts && Other.Counts;
  }
  Result.InTable = InTable || Other.InTable;
  return Result;
}

static uint64_t sizeOf(const Loop &L) {
  uint64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    Size += Block->sizeWithoutDebug();
  return Size;
}

bool spwave::mayUnrollFully(const Loop &L, ScalarEvolution &SE,
                            bool MayVectorize) {
  uint64_t Trips = SE.getSmallConstantMaxTripCount(&L);
  if (!Trips || forbidsCopies(L))
    return false;
  if (asksForUnrolling(L) || (L.isInnermost() && MayVectorize))
    return Trips <= MaxUnrolledTrips;
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  bool Exact = any_of(Exiting, [&](const BasicBlock *Block) {
    return SE.getSmallConstantTripCount(&L, Block);
  });
  return (Exact || Trips <= MaxUnrolledBound) &&
         Trips * sizeOf(L) <= MaxUnrolledSize;
}

static bool isShortByProfile(const Loop &L) {
  const BasicBlock *Latch = L.getLoopLatch();
  uint64_t Back = 0, Out = 0;
  if (!Latch || !Latch->getParent()->hasProfileData() ||
      !isa<BranchInst>(Latch->getTerminator()) ||
      !extractBranchWeights(*Latch->getTerminator(), Back, Out))
    return false;
  if (Latch->getTerminator()->getSuccessor(0) != L.getHeader())
    std::swap(Back, Out);
  return Back < ProfiledTrips * Out;
}

/// Whether a variable or a comparison may stop changing after a few iterations.
static bool settlesEarly(const Loop &L, ScalarEvolution &SE) {
  auto IsCounter = [&](Value *V) {
    const auto *Values = SE.isSCEVable(V->getType())
                             ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(V))
                             : nullptr;
    return Values && Values->getLoop() == &L;
  };
  auto Settles = [&](Instruction &I) {
    if (auto *Phi = dyn_cast<PHINode>(&I))
      return I.getParent() == L.getHeader() && L.hasLoopInvariantOperands(Phi);
    auto IsBackEdge = [&](User *U) {
      return isa<BranchInst>(U) &&
             is_contained(successors(cast<BranchInst>(U)), L.getHeader());
    };
    return isa<ICmpInst, MinMaxIntrinsic>(I) &&
           !all_of(I.users(), IsBackEdge) &&
           any_of(I.operand_values(), IsCounter);
  };
  return any_of(L.blocks(),
                [&](BasicBlock *Block) { return any_of(*Block, Settles); });
}

/// The unroller puts the odd iterations last if some counter has such a start.
static bool startsFromLiteral(const Loop &L) {
  return any_of(L.getHeader()->phis(), [&](const PHINode &Phi) {
    return any_of(Phi.incoming_values(), [&](const Use &Start) {
      return isa<ConstantInt>(Start) &&
             !L.contains(Phi.getIncomingBlock(Start));
    });
  });
}

/// Whether the vectorizer cannot take \p L, whatever it would gain.
static bool setsErrno(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) {
      return effectOf(I) == Effect::SetsErrno;
    });
  });
}

/// Whether the unroller or the vectorizer may put several iterations of \p L
/// side by side.
static bool mayRepeatBody(const Loop &L) {
  return !forbidsCopies(L) && (L.isInnermost() || asksForUnrolling(L) ||
                               2 * sizeOf(L) <= MaxUnrolledSize);
}

/// Whether \p I is computed from \p Phi in \p L, other than through memory.
static bool followsFrom(Instruction &I, const PHINode &Phi, const Loop &L) {
  SmallSetVector<Value *, 16> Sources(I.value_op_begin(), I.value_op_end());
  for (size_t Done = 0; Done < Sources.size(); ++Done)
    if (auto *Source = dyn_cast<Instruction>(Sources[Done]);
        Source && L.contains(Source) && !isa<LoadInst>(Source))
      Sources.insert(Source->value_op_begin(), Source->value_op_end());
  return is_contained(Sources, &Phi);
}

/// Whether \p Phi may come back to its start, as a sign that alternates does,
/// or a variable that swaps places with another.
static bool mayCycle(PHINode &Phi, const Loop &L) {
  return any_of(Phi.incoming_values(), [&](Value *Next) {
    auto *I = dyn_cast<Instruction>(Next);
    if (!I || !L.contains(I))
      return false;
    bool Wraps = isa<SelectInst, CastInst, UnaryOperator>(I) ||
                 I->isBitwiseLogicOp() || I->isIntDivRem() ||
                 (isa<PHINode>(I) && I->getParent() == L.getHeader()) ||
                 match(I, m_Sub(m_Constant(), m_Value())) ||
                 match(I, m_FSub(m_Constant(), m_Value()));
    return (Wraps && followsFrom(*I, Phi, L)) ||
           (isa<PHINode>(I) && any_of(I->operands(), IsaPred<Constant>));
  });
}

/// Whether \p I takes the lowest bits of a counter, as `i % 4` does. In each
/// copy of an unrolled body, those are a constant.
bool LateConstants::isPeriodic(Instruction &I) const {
  const APInt *Operand = nullptr;
  bool TakesLowBits =
      (match(&I, m_And(m_Value(), m_APInt(Operand))) &&
       Operand->ult(MaxPeriod)) ||
      (match(&I, m_IRem(m_Value(), m_APInt(Operand))) &&
       Operand->isPowerOf2() && Operand->ule(MaxPeriod)) ||
      (isa<TruncInst>(I) && I.getType()->getScalarSizeInBits() <= 8);
  if (!TakesLowBits || !SE.isSCEVable(I.getType()))
    return false;
  return SCEVExprContains(SE.getSCEV(I.getOperand(0)), [](const SCEV *Part) {
    const auto *Counter = dyn_cast<SCEVAddRecExpr>(Part);
    return Counter && mayRepeatBody(*Counter->getLoop());
  });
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
  if (Linking || (Flat && !setsErrno(L)))
    return isCounted(L) ? Peeling::Any : Peeling::First;
  return startsFromLiteral(L) && L.isRotatedForm() ? Peeling::None
                                                   : Peeling::First;
}

LateConstant LateConstants::of(Value *V) const {
  if (auto *Literal = dyn_cast<Constant>(V))
    return {.Possible = !isa<UndefValue>(Literal), .Only = Literal};
  if (isa<Instruction>(V))
    return Values.lookup(V);
  if (auto *Parameter = dyn_cast<Argument>(V);
      Parameter && Linking && !Linking->Arguments.empty())
    return Linking->Arguments[Parameter->getArgNo()];
  // The rounding mode of a constrained operation is metadata.
  return {.Possible = Linking || V->getType()->isPointerTy() ||
                      isa<MetadataAsValue>(V)};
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
  // A loop within the candidate or around it may well be a short one.
  const Loop *Candidate = Linking ? Linking->Candidate : nullptr;
  if (Result.Possible && Candidate && !Cycles && !asksForUnrolling(L) &&
      !isShortByProfile(L))
    Result.Counts |=
        &L == Candidate || !(L.contains(Candidate) || Candidate->contains(&L));
  return Result;
}

LateConstant LateConstants::evaluateChoice(Instruction &Choice) const {
  auto Arms = drop_begin(Choice.operand_values(), isa<SelectInst>(Choice));
  // Nothing copies a loop for the sake of one way into it.
  if (!Linking && !Loops.getLoopFor(Choice.getParent()) &&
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
  if (Load.isVolatile())
    return Result;
  if (Linking &&
      !(Linking->SkipsLocals &&
        isa<AllocaInst>(
            Load.getPointerOperand()->stripInBoundsConstantOffsets()))) {
    Result.InTable = Place.InTable || Place.Counts;
    Result.Possible = Place.Possible && !Place.Counts;
  }
  if (!Place.Possible)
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
  bool AllFixed = true, AllKnown = true, Substitutes = false;
  SmallVector<Value *, 4> Operands;
  for (Value *Operand : I.operand_values()) {
    LateConstant State = isa<UndefValue>(Operand)
                             ? LateConstant{true, cast<Constant>(Operand)}
                             : of(Operand);
    // Only the linker can tell where an object is.
    if (!Linking && !State.Only && Operand->getType()->isPointerTy() &&
        !I.getType()->isPtrOrPtrVectorTy())
      State = {};
    Result.Possible &= State.Possible;
    Result.Counts |= State.Counts;
    Result.InTable |= State.InTable;
    AllFixed &= State.Possible || State.InTable;
    AllKnown &= State.Only != nullptr;
    Substitutes |= State.Only && State.Only != Operand;
    Operands.push_back(State.Only ? State.Only : Operand);
  }
  Result.InTable &= AllFixed;
  if (Call && !isa<IntrinsicInst>(Call) &&
      !(Call->getCalledFunction() &&
        canConstantFoldCallTo(Call, Call->getCalledFunction())))
    return Linking ? LateConstant{.Possible = Result.Possible && !Result.Counts,
                                  .InTable = true}
                   : LateConstant{};
  if (Substitutes || AllKnown)
    Result.Only = dyn_cast_or_null<Constant>(
        simplifyInstructionWithOperands(&I, Operands, Query));
  Result.Possible |= Result.Only != nullptr;
  Result.Counts &= Result.Possible;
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
    return {.Possible = !Linking || isa<Constant>(getUnderlyingObject(&I))};
  while (const auto *Counter = dyn_cast<SCEVAddRecExpr>(Distance))
    Distance = Counter->getStart();
  const auto *First = dyn_cast<SCEVConstant>(Distance);
  return {.Possible = true,
          .Only = Once && First ? First->getValue() : nullptr};
}

LateConstant LateConstants::evaluate(Instruction &I) const {
  // Such a pointer is the start of an object of its own.
  if (isa<AllocaInst>(I) || (!Linking && I.getType()->isPointerTy() &&
                             isa<LoadInst, CallBase, ExtractValueInst>(I)))
    return AnyConstant;
  if (isPeriodic(I))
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
      Held.Possible |= Linking || (Table && Table->isConstant()) ||
                       Contents.lookup({Source, nullptr}).Possible;
    }
  }
  if (!Held.Possible || !of(Target).Possible)
    return;
  // No store is forwarded out of a loop that remains.
  const Loop *Reach = Loops.getLoopFor(I.getParent());
  while (Reach && mayUnrollFully(*Reach, SE))
    Reach = Reach->getParentLoop();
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
                             const TargetLibraryInfo &Library,
                             std::optional<LinkTime> Linking)
    : Loops(Loops), SE(SE), Query(F.getDataLayout(), &Library),
      Linking(Linking) {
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
          if (LateConstant New = evaluate(I); New.Possible || New.InTable)
            raise(Values[&I], New);
    }
}
