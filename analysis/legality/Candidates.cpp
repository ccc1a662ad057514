//===- Candidates.cpp - Finds the loops that are worth a look -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/legality/Candidates.h"
#include "analysis/kernel/Evolution.h"
#include "analysis/kernel/Summary.h"
#include "analysis/legality/Effects.h"
#include "analysis/legality/Invariance.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

/// A loop over an array of at most this size is over too soon for threads.
static constexpr uint64_t SmallArrayBytes = uint64_t{32} * 1024;

/// What the integer and pointer variables of \p L start from.
static SmallVector<Value *> startsOf(const Loop &L) {
  SmallVector<Value *> Starts;
  for (const PHINode &Phi : L.getHeader()->phis())
    for (const Use &Incoming : Phi.incoming_values())
      if (Phi.getType()->isIntOrPtrTy() &&
          !L.contains(Phi.getIncomingBlock(Incoming)))
        Starts.push_back(Incoming);
  return Starts;
}

/// The starts of \p L, and what it compares to find its end.
static SmallVector<Value *> boundsOf(const Loop &L) {
  SmallVector<Value *> Bounds = startsOf(L);
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  for (BasicBlock *Block : Exiting)
    if (auto *Branch = dyn_cast<BranchInst>(Block->getTerminator()))
      if (auto *Compare = dyn_cast<ICmpInst>(Branch->getCondition()))
        append_range(Bounds, Compare->operands());
  return Bounds;
}

static bool contains(const Loop &L, function_ref<bool(Instruction &)> Matches) {
  return any_of(L.blocks(),
                [&](BasicBlock *Block) { return any_of(*Block, Matches); });
}

static bool writes(const Loop &L) {
  return contains(L, [](Instruction &I) {
    return isa<StoreInst, CallBase>(I) && I.mayWriteToMemory();
  });
}

/// Whether each iteration of \p L looks up a row by its own number and walks
/// it.
static bool walksRows(const Loop &L, InvarianceCache &Loops) {
  if (L.isInnermost())
    return false;
  const Invariance &Values = Loops.of(L);
  return any_of(L, [&](const Loop *Inner) {
    SmallVector<Value *> Bounds = boundsOf(*Inner);
    return any_of(Bounds, [&](Value *V) { return Values.isIndirect(V); }) &&
           none_of(startsOf(*Inner),
                   [&](Value *V) { return Values.isDoublyIndirect(V); });
  });
}

/// Whether the rows that \p L walks are named by the entries of another, as in
/// a factorization.
static bool walksOtherRows(const Loop &L, InvarianceCache &Loops) {
  const Invariance &Values = Loops.of(L);
  return all_of(L, [&](const Loop *Inner) {
    return any_of(boundsOf(*Inner),
                  [&](Value *V) { return Values.isDoublyIndirect(V); });
  });
}

bool spwave::mayBeSweepOfItsOwn(const Loop &L, InvarianceCache &Loops) {
  const Loop *Parent = L.getParentLoop();
  if (!Parent || L.isInnermost() || !writes(L))
    return false;
  if (walksRows(L, Loops) && !walksOtherRows(L, Loops))
    return true;
  // With a list of rows it looks like a factorization's loop over one row. That
  // one stores no result by the listed number, or has other loops beside it.
  const Invariance &Values = Loops.of(L);
  auto StoresByNumber = [&](Instruction &I) {
    return isa<StoreInst>(I) && Values.isIndirect(I.getOperand(1)) &&
           !Values.isDoublyIndirect(I.getOperand(1)) &&
           none_of(L, [&](const Loop *Inner) { return Inner->contains(&I); });
  };
  return walksOtherRows(L, Loops) && contains(L, StoresByNumber) &&
         !contains(*Parent, [&](Instruction &I) {
           return isa<StoreInst>(I) && !L.contains(&I);
         });
}

static bool isRowOfParent(const Loop &L, InvarianceCache &Loops) {
  const Loop *Parent = L.getParentLoop();
  if (!Parent)
    return false;
  const Invariance &Outer = Loops.of(*Parent);
  auto IsIndirect = [&](Value *V) { return Outer.isIndirect(V); };
  // A loop from zero to a loaded bound may as well cover one level of a
  // hierarchy, but then the loop around it tends to make calls.
  auto MakesCall = [](Instruction &I) {
    return isa<CallBase>(I) && effectOf(I) == Effect::Opaque;
  };
  return (any_of(startsOf(L), IsIndirect) ||
          (any_of(boundsOf(L), IsIndirect) && !contains(*Parent, MakesCall))) &&
         !walksRows(L, Loops) && !mayBeSweepOfItsOwn(L, Loops);
}

/// Whether \p Inner only reads, at loaded distances from a place that moves
/// with the loop around it, as for a matrix that is stored by diagonals.
static bool gathersByOffsets(const Loop &Inner, const Invariance &Outer,
                             InvarianceCache &Loops) {
  if (!Inner.isInnermost() || writes(Inner))
    return false;
  const Invariance &Own = Loops.of(Inner);
  return contains(Inner, [&](Instruction &I) {
    return isa<LoadInst>(I) && I.getType()->isFPOrFPVectorTy() &&
           Outer.varies(I.getOperand(0)) && Own.isIndirect(I.getOperand(0));
  });
}

/// Whether \p L only follows pointers, as along a list or down a tree.
static bool chasesPointers(const Loop &L) {
  auto Phis = L.getHeader()->phis();
  return !Phis.empty() && all_of(Phis, [&](const PHINode &Phi) {
    return Phi.getType()->isPointerTy() &&
           all_of(Phi.incoming_values(), [&](const Value *V) {
             return L.isLoopInvariant(V) || isa<LoadInst, CallBase>(V);
           });
  });
}

static bool hasResult(const Loop &L, ScalarEvolution &SE) {
  return writes(L) || any_of(L.getHeader()->phis(), [&](PHINode &Phi) {
           return !isCounter(Phi, L, SE);
         });
}

bool spwave::canBeLarge(const Loop &L, ScalarEvolution &SE) {
  constexpr uint64_t FewPoints = 2048;
  return any_of(L.getLoopsInPreorder(), [&](const Loop *Own) {
    uint64_t Points = 1;
    for (; Own != L.getParentLoop(); Own = Own->getParentLoop())
      Points = SaturatingMultiply<uint64_t>(
          Points, SE.getSmallConstantMaxTripCount(Own));
    return Points == 0 || Points > FewPoints;
  });
}

/// The constant by which \p L moves \p Address, or zero.
static uint64_t strideIn(const Loop &L, const SCEV *Address,
                         ScalarEvolution &SE) {
  for (; const auto *Moving = dyn_cast<SCEVAddRecExpr>(Address);
       Address = Moving->getStart())
    if (const auto *Step =
            dyn_cast<SCEVConstant>(Moving->getStepRecurrence(SE));
        Step && Moving->getLoop() == &L)
      return Step->getAPInt().abs().getLimitedValue();
  return 0;
}

/// The most iterations that \p L has room for: in its arrays, or within one
/// stride of the loop around it.
static std::optional<uint64_t> declaredTrips(const Loop &L,
                                             ScalarEvolution &SE) {
  if (uint64_t Known = SE.getSmallConstantTripCount(&L))
    return Known;
  std::optional<uint64_t> Least;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I :
         make_filter_range(*Block, IsaPred<LoadInst, StoreInst>)) {
      Value *Pointer = getLoadStorePointerOperand(&I);
      const SCEV *Address = SE.getSCEV(Pointer);
      uint64_t Stride = strideIn(L, Address, SE);
      uint64_t Room =
          L.isOutermost() ? 0 : strideIn(*L.getParentLoop(), Address, SE);
      if (Stride &&
          (Room > Stride || getObjectSize(getUnderlyingObject(Pointer), Room,
                                          I.getDataLayout(), nullptr)))
        Least = std::min(Room / Stride, Least.value_or(UINT64_MAX));
    }
  return Least;
}

bool spwave::mayHaveMoreRows(const Loop &L, ScalarEvolution &SE) {
  constexpr uint64_t UsualRows = 64, EnoughRows = 512;
  return 2 * declaredTrips(*L.getParentLoop(), SE).value_or(UsualRows) <
         std::min(declaredTrips(L, SE).value_or(EnoughRows), EnoughRows);
}

/// The address that \p I writes, if it writes one that is known.
static Value *writtenPointer(Instruction &I) {
  if (auto *Stated = dyn_cast<SummaryAccess>(static_cast<Value *>(&I)))
    return Stated->writes() ? Stated->pointer() : nullptr;
  if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
    return Fill->getRawDest();
  return isa<StoreInst>(I) ? I.getOperand(1) : nullptr;
}

bool spwave::repeatsItself(const Loop &L, InvarianceCache &Loops) {
  const Invariance &Values = Loops.of(L);
  return writes(L) && !contains(L, [&](Instruction &I) {
           return Values.varies(writtenPointer(I));
         });
}

/// Whether each iteration of \p L makes data of its own, as a batch of random
/// samples does, and adds to a sum.
static bool runsBatches(const Loop &L, InvarianceCache &Loops) {
  const Invariance &Values = Loops.of(L);
  return any_of(L.getHeader()->phis(),
                [&](PHINode &Phi) {
                  return Phi.getType()->isFloatingPointTy();
                }) &&
         contains(L, [&](Instruction &I) {
           return isa<StoreInst>(I) && Values.varies(I.getOperand(0));
         });
}

/// Loops over characters, pointers and records are everywhere, and seldom long.
/// So are single loops that only copy, or that walk a small array.
static bool isNumerical(const Loop &L) {
  auto IsNumber = [](Type *Ty) {
    return Ty->isFPOrFPVectorTy() ||
           (Ty->isIntOrIntVectorTy() && Ty->getScalarSizeInBits() >= 32);
  };
  auto IsArithmetic = [](const Value *V) {
    return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, CallInst,
               SelectInst>(V);
  };
  bool Computes = false;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      Computes |= isSummarised(I);
      Value *Address = getLoadStorePointerOperand(&I);
      if (!Address || L.isLoopInvariant(Address))
        continue;
      const Value *Array = getUnderlyingObject(Address);
      uint64_t Bytes = 0;
      if (L.isInnermost() && Block == L.getHeader() &&
          any_of(cast<User>(Address)->operands(), IsaPred<PHINode>) &&
          getObjectSize(Array, Bytes, I.getDataLayout(), nullptr) &&
          Bytes <= SmallArrayBytes)
        return false;
      Computes |= IsNumber(getLoadStoreType(&I)) &&
                  (!L.isInnermost() ||
                   (isa<LoadInst>(I) ? any_of(I.users(), IsArithmetic)
                                     : IsArithmetic(I.getOperand(0))));
    }
  return Computes;
}

static LoopKind classifyDense(const Loop &L, InvarianceCache &Loops) {
  // A search ends when it finds, and has no count.
  if (!isNumerical(L) || (!writes(L) && !L.getExitingBlock()))
    return LoopKind::Other;
  if (isRowOfParent(L, Loops))
    return LoopKind::Row;
  return repeatsItself(L, Loops) && !runsBatches(L, Loops) &&
                 any_of(L,
                        [](const Loop *Inner) { return !Inner->isInnermost(); })
             ? LoopKind::AroundSweep
             : LoopKind::Dense;
}

LoopKind spwave::classifyLoop(const Loop &L, InvarianceCache &Loops) {
  if (chasesPointers(L) || !hasResult(L, Loops.evolution()))
    return LoopKind::Other;

  const Invariance &Values = Loops.of(L);
  auto Varies = [&](Value *V) { return Values.varies(V); };
  auto IsIndirect = [&](Value *V) { return Values.isIndirect(V); };
  auto HasAddress = [&](function_ref<bool(Value *)> Matches) {
    return contains(L, [&](Instruction &I) {
      if (isa<MemIntrinsic, SummaryAccess>(static_cast<Value *>(&I)))
        return any_of(cast<CallBase>(I).args(), Matches);
      Value *Address = getLoadStorePointerOperand(&I);
      return Address && Matches(Address);
    });
  };
  bool Sparse = HasAddress([&](Value *V) { return Values.isIndexed(V); });

  SmallVector<const Loop *, 4> Nest = L.getLoopsInPreorder();
  for (const Loop *Inner : drop_begin(Nest)) {
    // The height of a stack is neither loaded nor derived from a counter of L.
    auto IsFound = [&](Value *V) {
      auto *Phi = dyn_cast<PHINode>(
          isa<CastInst>(V) ? cast<User>(V)->getOperand(0) : V);
      return IsIndirect(V) || (Phi && L.contains(Phi) && !Inner->contains(Phi));
    };
    if (none_of(startsOf(*Inner), Varies) && writes(*Inner) &&
        walksRows(*Inner, Loops) &&
        !(any_of(boundsOf(*Inner), IsFound) && walksOtherRows(*Inner, Loops)))
      return LoopKind::AroundSweep;
    Sparse |= any_of(boundsOf(*Inner), IsIndirect) ||
              gathersByOffsets(*Inner, Values, Loops);
  }
  // A helper may also work on a copy of the iteration's data.
  bool Copies = contains(L, [&](Instruction &I) {
    return isa<MemTransferInst>(I) && any_of(I.operands(), Varies);
  });
  bool CallsHelper = contains(L, [&](Instruction &I) {
    return isa<CallBase>(I) && (Copies || any_of(I.operands(), Varies)) &&
           effectOf(I) == Effect::Helper;
  });
  bool FollowsPointers = HasAddress(IsIndirect);
  if (!Sparse && !CallsHelper)
    if (LoopKind Kind = classifyDense(L, Loops);
        !FollowsPointers || (Kind == LoopKind::Dense && !L.isInnermost()))
      return Kind;
  Sparse |= FollowsPointers && (L.isInnermost() || !CallsHelper);

  if (isRowOfParent(L, Loops))
    return LoopKind::Row;
  if (!writes(L) && !walksRows(L, Loops))
    return LoopKind::Other;
  return Sparse ? LoopKind::Sparse : LoopKind::CallsHelper;
}

Reason spwave::whyNoCandidate(const Loop &L, InvarianceCache &Loops) {
  auto Moves = [&](Instruction &I) {
    return Loops.of(L).varies(getLoadStorePointerOperand(&I));
  };
  if (chasesPointers(L))
    return Reason::FollowsList;
  if (contains(L, [&](Instruction &I) {
        return isa<StoreInst>(I) && Moves(I) &&
               getLoadStoreType(&I)->isIntOrIntVectorTy() &&
               getLoadStoreType(&I)->getScalarSizeInBits() < 32;
      }))
    return Reason::NarrowType;
  return contains(L,
                  [&](Instruction &I) {
                    return Moves(I) ||
                           (isa<CallBase>(I) && I.mayWriteToMemory() &&
                            effectOf(I) != Effect::SetsErrno &&
                            !isa<IntrinsicInst>(I));
                  })
             ? Reason::NotSparse
             : Reason::NoArray;
}
