//===- SerialEpilogue.cpp - Hands the loop back to the original -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits spwave_loop_info::fold, which replays the serial part of iterations in
/// serial order, and spwave_loop_info::resume, which stores what the original
/// loop needs to run the last.
///
//===----------------------------------------------------------------------===//

#include "transforms/executor/Executor.h"

#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"
#include "transforms/lowering/Frame.h"
#include "transforms/lowering/Record.h"
#include "transforms/normalize/Reductions.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

/// Cuts \p K down to what its one marker of kind \p Kept needs, and \p Effects.
static void keepOnly(Kernel &K, Marker::Kind Kept,
                     ArrayRef<Instruction *> Effects = {}) {
  for (Marker::Kind Kind :
       {Marker::State, Marker::Next, Marker::ExitIf, Marker::Check})
    if (Kind != Kept)
      eraseMarkers(*K.Body, Kind);
  pruneToMarkers(*K.Body, Effects);
  stripDebugInfo(*K.Body);
}

/// The serial part of an iteration. Its last parameter is the iteration's
/// record.
static Kernel makeSerialPart(const Plan &P, const Record &Saved) {
  ValueToValueMapTy Map;
  Kernel SerialPart =
      cloneKernel(P.K, Map, PointerType::getUnqual(P.K.Body->getContext()));
  Saved.restore(Map, SerialPart.Body->getArg(P.K.Body->arg_size()));
  Marker &Next = SerialPart.marker(Marker::Next);
  for (unsigned Index :
       concat<const unsigned>(P.Carried.Recurrences, P.Carried.Reduced))
    Next.dropValue(Index);
  // These are stores, and strict floating-point operations.
  SmallVector<Instruction *> Effects;
  for (Instruction *I : P.Carried.SerialPart)
    if (I->mayHaveSideEffects())
      Effects.push_back(cast<Instruction>(Map[I]));
  keepOnly(SerialPart, Marker::Next, Effects);
  return SerialPart;
}

/// The variable for each carried scalar that has one.
using Slots = SmallMapVector<unsigned, AllocaInst *, 4>;

/// Takes in the partial results, in the order of the tiles.
static void emitReduction(IRBuilderBase &B, const Plan &P, Value *Call,
                          const Slots &Scalars) {
  StructType *Layout = partialsType(P);
  Value *Partials = SPWAVE_FIELD(spwave_call, partials).load(B, Call);
  Value *Tiles = SPWAVE_FIELD(spwave_call, num_tiles).load(B, Call);
  emitLoop(B, B.getInt64(0), Tiles, "tile", [&](Value *Tile) {
    for (auto [Position, Index] : enumerate(P.Carried.Reduced)) {
      unsigned Member = 2 * P.tallies().size() + Position;
      Type *Ty = Layout->getElementType(Member);
      Value *Partial =
          B.CreateLoad(Ty, B.CreateInBoundsGEP(Layout, Partials,
                                               {Tile, B.getInt32(Member)}));
      Value *Slot = Scalars.lookup(Index);
      B.CreateStore(
          emitCombine(B, P.K.reduction(Index), B.CreateLoad(Ty, Slot), Partial),
          Slot);
    }
  });
}

static AllocaInst *emitSlot(IRBuilderBase &B, Value *Initial) {
  AllocaInst *Slot = emitVariable(B, Initial->getType(), "serial");
  B.CreateStore(Initial, Slot);
  return Slot;
}

static SmallVector<Value *> arguments(IRBuilderBase &B, const Plan &P,
                                      const Frame &Call, const Slots &Scalars,
                                      Value *Iteration) {
  SmallVector<Value *> All = Call.arguments(B, Iteration);
  for (auto [Index, Slot] : Scalars)
    All[P.K.carried(Index)->getArgNo()] =
        B.CreateLoad(Slot->getAllocatedType(), Slot);
  return All;
}

Function *spwave::emitFold(Function &Parent, const Plan &P) {
  IRBuilder<> B(beginFunction(
      Parent, "fold",
      Signature<decltype(spwave_loop_info::fold)>::get(Parent.getContext()),
      {"call", "records", "begin", "end"}));
  Function &F = *B.GetInsertBlock()->getParent();
  Frame Call(P, B, F.getArg(0));
  Value *Begin = F.getArg(2);
  Slots Scalars;
  for (unsigned Index : P.Carried.Serial) {
    Value *Start = Call.input(P.K.Starts[Index]);
    Value *SoFar = B.CreateLoad(Start->getType(), Call.folded(B, Index));
    Scalars[Index] =
        emitSlot(B, B.CreateSelect(B.CreateIsNull(Begin), Start, SoFar));
  }
  emitLoop(B, Begin, F.getArg(3), "iteration", [&](Value *Iteration) {
    Record Saved(P);
    SmallVector<Value *> All = arguments(B, P, Call, Scalars, Iteration);
    All.push_back(
        Call.record(B, F.getArg(1), B.CreateNUWSub(Iteration, Begin)));
    emitInline(B, *makeSerialPart(P, Saved).Body, All);
  });
  for (auto [Index, Slot] : Scalars)
    B.CreateStore(B.CreateLoad(Slot->getAllocatedType(), Slot),
                  Call.folded(B, Index));
  lowerMarkers(F, Marker::Next, [&](IRBuilderBase &At, Marker &Next) {
    for (auto [Index, Slot] : Scalars)
      At.CreateStore(Next.value(Index), Slot);
  });
  simplify(F);
  return &F;
}

Function *spwave::emitResume(Function &Parent, const Plan &P) {
  IRBuilder<> B(beginFunction(
      Parent, "resume",
      Signature<decltype(spwave_loop_info::resume)>::get(Parent.getContext()),
      {"call"}));
  Function &F = *B.GetInsertBlock()->getParent();
  Frame Call(P, B, F.getArg(0));
  Slots Scalars;
  for (unsigned Index : P.Carried.Serial)
    Scalars[Index] = emitSlot(
        B, B.CreateLoad(P.K.carried(Index)->getType(), Call.folded(B, Index)));
  for (unsigned Index : P.Carried.Reduced)
    Scalars[Index] = emitSlot(B, Call.input(P.K.Starts[Index]));
  if (!P.Carried.Reduced.empty())
    emitReduction(B, P, F.getArg(0), Scalars);

  ValueToValueMapTy Map;
  Kernel Head = cloneKernel(P.K, Map);
  keepOnly(Head, Marker::State);
  Value *Last = B.CreateSub(Call.trips(), B.getInt64(1), "last");
  emitInline(B, *Head.Body, arguments(B, P, Call, Scalars, Last));
  lowerMarkers(F, Marker::State, [&](IRBuilderBase &At, Marker &State) {
    Call.storeState(At, State);
  });
  tidy(F);
  // At -O0 the back end rounds a * b + c in its own way.
  if (none_of(instructions(F), IsaPred<FPMathOperator>))
    compileQuickly(F);
  return &F;
}
