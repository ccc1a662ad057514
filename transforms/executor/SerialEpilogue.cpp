//===- SerialEpilogue.cpp - Hands the loop back to the original -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits spwave_loop_info::resume. It replays the serial part of every
/// iteration but the last, in serial order, and stores what the original loop
/// needs to run that one.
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
    for (auto [Member, Index] : enumerate(P.Carried.Reduced)) {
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

Function *spwave::emitSerialEpilogue(Function &Parent, const Plan &P) {
  IRBuilder<> B(beginFunction(
      Parent, "resume",
      Signature<decltype(spwave_loop_info::resume)>::get(Parent.getContext()),
      {"call"}));
  Function &F = *B.GetInsertBlock()->getParent();
  Frame Call(P, B, F.getArg(0));

  Slots Scalars;
  for (unsigned Index :
       concat<const unsigned>(P.Carried.Serial, P.Carried.Reduced)) {
    Value *Start = Call.input(P.K.Starts[Index]);
    Scalars[Index] = emitVariable(B, Start->getType(), "serial");
    B.CreateStore(Start, Scalars[Index]);
  }
  auto Arguments = [&](Value *Iteration) {
    SmallVector<Value *> All = Call.arguments(B, Iteration);
    for (auto [Index, Slot] : Scalars)
      All[P.K.carried(Index)->getArgNo()] =
          B.CreateLoad(Slot->getAllocatedType(), Slot);
    return All;
  };

  if (!P.Carried.Reduced.empty())
    emitReduction(B, P, F.getArg(0), Scalars);
  Value *Last = B.CreateSub(Call.trips(), B.getInt64(1), "last");
  if (!P.Carried.Serial.empty() || !P.Carried.SerialPart.empty())
    emitLoop(B, B.getInt64(0), Last, "iteration", [&](Value *Iteration) {
      Record Saved(P);
      SmallVector<Value *> All = Arguments(Iteration);
      All.push_back(Call.record(B, Iteration));
      emitInline(B, *makeSerialPart(P, Saved).Body, All);
    });
  lowerMarkers(F, Marker::Next, [&](IRBuilderBase &At, Marker &Next) {
    for (unsigned Index : P.Carried.Serial)
      At.CreateStore(Next.value(Index), Scalars[Index]);
  });

  ValueToValueMapTy Map;
  Kernel Head = cloneKernel(P.K, Map);
  keepOnly(Head, Marker::State);
  emitInline(B, *Head.Body, Arguments(Last));
  lowerMarkers(F, Marker::State, [&](IRBuilderBase &At, Marker &State) {
    Call.storeState(At, State);
  });
  simplify(F);
  return &F;
}
