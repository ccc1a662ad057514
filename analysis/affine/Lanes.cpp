//===- Lanes.cpp - When steps of a nest run in lockstep -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A sum along an inner loop must keep its order, so it runs at the latency of
/// one addition. Several independent steps in lockstep, called *lanes*, overlap
/// their sums and change no operand. That is unroll-and-jam: an interchange of
/// a few iterations of an outer loop with all the loops inside it.
///
//===----------------------------------------------------------------------===//

#include "analysis/affine/Nest.h"
#include "analysis/legality/Effects.h"
#include "analysis/model/Domain.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

/// Enough chains to fill the floating-point units, and few enough for
/// registers.
static constexpr unsigned RowLanes = 4;
/// Column lanes span a cache line.
static constexpr int64_t ColumnBytes = 64, MaxColumnLanes = 16;
/// The most instructions in all lanes together.
static constexpr size_t MaxLockstepSize = 640;

/// The counters of the row and of the step.
static constexpr Symbol RowCounter = 0, StepCounter = 1;

/// Whether lanes that are \p Rows and \p Steps apart all take one way at \p
/// Block.
static bool isUniform(BasicBlock *Block, int64_t Rows, int64_t Steps,
                      NestModel &Model) {
  auto *Branch = cast<BranchInst>(Block->getTerminator());
  if (Branch->isUnconditional())
    return true;
  auto *Condition = dyn_cast<Instruction>(Branch->getCondition());
  const Loop *L = Model.flow().Loops.getLoopFor(Block);
  std::optional<Polynomial> Decider;
  if (L->isLoopExiting(Block))
    Decider = Model.rounds(*L);
  else if (!Condition ? Model.isInput(Branch->getCondition())
                      : Condition->getParent()->isEntryBlock())
    return true;
  else if (auto Known = comparisonsOn(Block, Branch->getSuccessor(0));
           isa_and_present<ICmpInst>(Condition) && !Known.empty())
    Decider = Model.difference(Known.front());
  return Decider && Decider->factorOf(RowCounter) * Rows +
                            Decider->factorOf(StepCounter) * Steps ==
                        0;
}

/// Nobody could tell which lane had set errno last. And the back end skips a
/// quotient that is not selected, but as a vector it would raise its flags.
static bool mustRunAlone(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool IsSlow = I.getOpcode() == Instruction::FDiv ||
                (Call && Call->getIntrinsicID() == Intrinsic::sqrt);
  return effectOf(I) == Effect::SetsErrno ||
         (IsSlow && all_of(I.users(), IsaPred<SelectInst>));
}

static bool canJam(const Loop &Main, unsigned Lanes, int64_t Rows,
                   int64_t Steps, NestModel &Model) {
  size_t Size = 0;
  for (BasicBlock *Block : Main.blocks()) {
    Size += Block->sizeWithoutDebug();
    // With no inner loop, the lanes simply follow each other.
    if (any_of(*Block, mustRunAlone) ||
        (!Main.isInnermost() && Block != Main.getLoopLatch() &&
         !isUniform(Block, Rows, Steps, Model)))
      return false;
  }
  return Size * Lanes <= MaxLockstepSize &&
         !Main.getHeader()->getParent()->hasOptSize();
}

static bool carriesReal(const Loop &L) {
  return any_of(L.getHeader()->phis(), [](const PHINode &Phi) {
    return Phi.getType()->isFPOrFPVectorTy();
  });
}

/// Whether an iteration of \p L seems to read what a recent one has written.
static bool readsBack(const Loop &L, const NestArray &Array) {
  for (auto [Store, Written] : zip(Array.Accesses, Array.Elements))
    for (const Element &Read : Array.Elements) {
      Polynomial Gap = Written.Offset - Read.Offset;
      Polynomial Pitch = Written.Offset.factorOf(L.getLoopDepth());
      if (Store->Writes && L.contains(Written.Site) && L.contains(Read.Site) &&
          Gap == Pitch && Pitch != 0)
        return true;
    }
  return false;
}

/// Whether \p E goes to the next element, or stays, as \p Counter advances.
static bool isContiguous(const Element &E, Symbol Counter) {
  Polynomial Pitch = E.Offset.factorOf(Counter);
  return Pitch == 0 || Pitch == E.Bytes;
}

unsigned spwave::columnLanesFor(Nest &N) {
  const Loop &Main = *N.Cut->Main;
  ScalarEvolution &SE = N.Model.evolution();
  auto IsCounter = [&](PHINode &Phi) { return isCounter(Phi, Main, SE); };
  if (none_of(Main, [](const Loop *Inner) { return carriesReal(*Inner); }) ||
      !all_of(Main.getHeader()->phis(), IsCounter))
    return 1;
  int64_t Bytes = 0;
  for (const NestArray &Array : N.Arrays)
    for (const Element &E : Array.Elements) {
      if (!Main.contains(E.Site) ||
          N.Model.flow().Loops.getLoopDepth(E.Site) < 2)
        continue;
      if (!isContiguous(E, StepCounter))
        return 1;
      Bytes = std::max(Bytes, E.Offset.factorOf(StepCounter).constant());
    }
  unsigned Lanes = Bytes ? std::min(ColumnBytes / Bytes, MaxColumnLanes) : 1;
  return Lanes > 1 && canJam(Main, Lanes, 0, 1, N.Model) ? Lanes : 1;
}

unsigned spwave::rowLanesFor(Nest &N, unsigned Skew) {
  const Loop &Main = *N.Cut->Main;
  auto Waits = [&](const Loop *L) {
    return L->isInnermost() &&
           (carriesReal(*L) || any_of(N.Arrays, [&](const NestArray &Array) {
              return readsBack(*L, Array);
            }));
  };
  // Lanes also share the cache lines of an array that is walked across its
  // rows.
  auto Crosses = [&](const Element &E) {
    return Main.isInnermost() && Main.contains(E.Site) &&
           E.Offset.factorOf(RowCounter) == E.Bytes &&
           !isContiguous(E, StepCounter);
  };
  bool Gains = any_of(Main.getLoopsInPreorder(), Waits) ||
               any_of(N.Arrays, [&](const NestArray &Array) {
                 return any_of(Array.Elements, Crosses);
               });
  return Gains && canJam(Main, RowLanes, 1, -int64_t{Skew}, N.Model) ? RowLanes
                                                                     : 1;
}
