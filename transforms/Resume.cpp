//===- Resume.cpp - Hands the loop back to the original -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/Resume.h"

#include "transforms/Abi.h"
#include "transforms/Emit.h"
#include "transforms/Frame.h"
#include "transforms/Generated.h"
#include "transforms/Pruning.h"
#include "transforms/Record.h"

#include "llvm/IR/DebugInfo.h"

using namespace llvm;
using namespace spwave;

/// Cuts \p K down to what its one marker of kind \p Kept needs.
static void keepOnly(Kernel &K, Marker::Kind Kept) {
  for (Marker::Kind Kind :
       {Marker::State, Marker::Next, Marker::ExitIf, Marker::Check})
    if (Kind != Kept)
      eraseMarkers(*K.Body, Kind);
  pruneToMarkers(*K.Body);
  stripDebugInfo(*K.Body);
}

/// The tail of an iteration. Its last parameter is the iteration's record.
static Kernel makeTail(const Plan &P, const Record &Saved) {
  ValueToValueMapTy Map;
  Kernel Tail =
      cloneKernel(P.K, Map, PointerType::getUnqual(P.K.Body->getContext()));
  Saved.restore(Map, Tail.Body->getArg(P.K.Body->arg_size()));
  Marker &Next = Tail.marker(Marker::Next);
  for (unsigned Index : P.Carried.Recurrences)
    Next.setArgOperand(Marker::FirstValue + Index,
                       PoisonValue::get(Next.value(Index)->getType()));
  keepOnly(Tail, Marker::Next);
  return Tail;
}

Function *spwave::emitResume(Function &Parent, const Plan &P) {
  IRBuilder<> B(beginFunction(
      Parent, "resume",
      Signature<decltype(spwave_loop_info::resume)>::get(Parent.getContext()),
      {"call"}));
  Function &F = *B.GetInsertBlock()->getParent();
  Frame Call(P, B, F.getArg(0));
  SmallVector<std::pair<unsigned, AllocaInst *>> Deferred;
  for (unsigned Index : P.Carried.Deferred) {
    Value *Start = Call.input(P.K.Starts[Index]);
    B.CreateStore(
        Start,
        Deferred
            .emplace_back(Index, emitVariable(B, Start->getType(), "deferred"))
            .second);
  }
  auto Arguments = [&](Value *Iteration) {
    SmallVector<Value *> All = Call.arguments(B, Iteration);
    for (auto [Index, Slot] : Deferred)
      All[P.K.carried(Index)->getArgNo()] =
          B.CreateLoad(Slot->getAllocatedType(), Slot);
    return All;
  };

  Value *Last = B.CreateSub(Call.trips(), B.getInt64(1), "last");
  Value *Records = SPWAVE_FIELD(spwave_call, records).load(B, F.getArg(0));
  if (!Deferred.empty())
    emitLoop(B, B.getInt64(0), Last, "iteration", [&](Value *Iteration) {
      Record Saved(P);
      SmallVector<Value *> All = Arguments(Iteration);
      All.push_back(Saved.address(B, Records, Iteration));
      emitInline(B, *makeTail(P, Saved).Body, All);
    });
  lowerMarkers(F, Marker::Next, [&](IRBuilderBase &At, Marker &Next) {
    for (auto [Index, Slot] : Deferred)
      At.CreateStore(Next.value(Index), Slot);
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
