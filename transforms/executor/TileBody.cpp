//===- TileBody.cpp - A tile of suspended rows ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/executor/TileBody.h"
#include "transforms/executor/Iteration.h"
#include "transforms/executor/RowCoroutine.h"
#include "transforms/executor/UnrollAndJam.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"

using namespace llvm;
using namespace spwave;

namespace {
class TileEmitter {
public:
  TileEmitter(IRBuilderBase &B, Function &Parent, const AffinePlan &P,
              const TileContext &Context, const DebugLoc &Location);
  uint32_t run();

private:
  Function *emitAdvance(Function &Parent, const DebugLoc &Location);
  Value *stateOf(IRBuilderBase &At, Value *Call, Value *Row) const {
    return At.CreateInBoundsGEP(Code.State,
                                SPWAVE_FIELD(spwave_call, rows).load(At, Call),
                                Row, "state");
  }
  Value *member(Value *State, RowCoroutine::Member Index) const {
    return B.CreateStructGEP(Code.State, State, Index);
  }
  void copyState(IRBuilderBase &At, Value *To, Value *From) const;
  Value *plus(Value *V, uint64_t More) const {
    return B.CreateAdd(V, B.getInt64(More), "", true, true);
  }
  Value *firstColumn(Value *Row) const {
    return B.CreateNSWMul(Row, B.getInt64(Cut.Skew));
  }
  void advance(Value *Begin, Value *End, Value *Column);
  void emitLanes(Value *Top, Value *Column);
  void emitSteps(ArrayRef<SmallVector<Value *>> Lanes);

  IRBuilderBase &B;
  const AffinePlan &P;
  const Steps &Cut;
  const TileContext &Context;
  RowCoroutine Code;
  Function *Advance;
  Value *EndColumn;
};
} // namespace

TileEmitter::TileEmitter(IRBuilderBase &B, Function &Parent,
                         const AffinePlan &P, const TileContext &Context,
                         const DebugLoc &Location)
    : B(B), P(P), Cut(*P.steps()), Context(Context), Code(makeRowCoroutine(P)),
      Advance(emitAdvance(Parent, Location)),
      EndColumn(SPWAVE_FIELD(spwave_tile, end_column).load(B, Context.Tile)) {}

void TileEmitter::copyState(IRBuilderBase &At, Value *To, Value *From) const {
  for (auto [Index, Ty] : enumerate(Code.State->elements()))
    At.CreateStore(
        At.CreateLoad(Ty, At.CreateStructGEP(Code.State, From, Index)),
        At.CreateStructGEP(Code.State, To, Index));
}

/// void row(call, row, limit, record, worker), which has the only copy of a
/// row's whole code.
Function *TileEmitter::emitAdvance(Function &Parent, const DebugLoc &Location) {
  using Type =
      void (*)(spwave_call *, uint64_t, uint64_t, void *, spwave_worker *);
  IRBuilder<> At(beginFunction(Parent, "row",
                               Signature<Type>::get(Parent.getContext()),
                               {"call", "row", "limit", "record", "worker"}));
  Function &F = *At.GetInsertBlock()->getParent();
  adoptBody(At, Parent, Location);
  Value *Call = F.getArg(0), *Row = F.getArg(1);
  Value *Shared = stateOf(At, Call, Row);
  Value *Own = emitVariable(At, Code.State, "own");
  Frame Inputs(P, At, Call);
  SmallVector<Value *> Arguments = Inputs.arguments(At, Row);
  Arguments.append(loadScratch(At, P, F.getArg(4)));
  Arguments.append({F.getArg(3), Own, F.getArg(2)});
  copyState(At, Own, Shared);
  emitInline(At, *Code.Whole.Body, Arguments);
  copyState(At, Shared, Own);
  simplify(F);
  return &F;
}

/// Runs each of rows [Begin, End) that starts in this tile or before it, up to
/// \p Column.
void TileEmitter::advance(Value *Begin, Value *End, Value *Column) {
  emitLoop(B, Begin, End, "row", [&](Value *Row) {
    Value *First = firstColumn(Row);
    emitIf(B, B.CreateICmpULT(First, EndColumn), [&] {
      B.CreateCall(Advance, {Context.Call, Row, B.CreateSub(Column, First),
                             Context.record(B, Row), Context.Worker});
      if (!Context.Errno)
        return;
      Value *Tiles = SPWAVE_FIELD(spwave_call, num_tiles).load(B, Context.Call);
      emitErrnoCheck(B, Context.Errno, Context.Worker,
                     B.CreateAdd(B.CreateMul(Row, Tiles), Context.Number));
    });
  });
}

/// \p Lanes has the arguments of each.
void TileEmitter::emitSteps(ArrayRef<SmallVector<Value *>> Lanes) {
  // The processor overlaps short steps by itself, whichever way they branch.
  if (Cut.Main->isInnermost()) {
    for (ArrayRef<Value *> Arguments : Lanes)
      emitInline(B, *Code.Step.Body, Arguments);
    return;
  }
  SmallVector<Value *> All;
  for (ArrayRef<Value *> Arguments : Lanes)
    append_range(All, Arguments);
  emitInline(B, *unrollAndJam(*Code.Step.Body, Lanes.size()), All);
}

/// Runs the group whose first row is \p Top, from \p Column for as far as it
/// can.
void TileEmitter::emitLanes(Value *Top, Value *Column) {
  struct Lane {
    Value *Row, *Shared, *Own, *Step;
  };
  SmallVector<Lane> Lanes;
  Value *Room = B.CreateSub(EndColumn, Column);
  for (unsigned Index = 0; Index < Cut.RowLanes * Cut.ColumnLanes; ++Index) {
    Value *Row = plus(Top, Index / Cut.ColumnLanes);
    Value *Step = B.CreateNSWSub(Column, firstColumn(Row));
    Value *Shared = stateOf(B, Context.Call, Row);
    Lanes.push_back({Row, Shared, emitVariable(B, Code.State, "lane"), Step});
    if (Index % Cut.ColumnLanes)
      continue;
    // The last step leads on to what follows the loop, so a row runs it alone.
    Value *Steps =
        B.CreateLoad(B.getInt64Ty(), member(Shared, RowCoroutine::NumSteps));
    Room = B.CreateBinaryIntrinsic(Intrinsic::smin, Room,
                                   B.CreateSub(Steps, plus(Step, 1)));
  }

  Value *Width = B.getInt64(Cut.ColumnLanes);
  emitIf(B, B.CreateICmpSGE(Room, Width), [&] {
    Value *Rounds = B.CreateUDiv(Room, Width);
    for (const Lane &L : Lanes)
      copyState(B, L.Own, L.Shared);
    auto SetStep = [&](const Lane &L, Value *Round, unsigned Offset) {
      B.CreateStore(
          plus(B.CreateNSWAdd(L.Step, B.CreateNSWMul(Round, Width)), Offset),
          member(L.Own, RowCoroutine::NextStep));
    };
    emitLoop(B, B.getInt64(0), Rounds, "lanes", [&](Value *Round) {
      SmallVector<SmallVector<Value *>> Arguments;
      for (auto [Index, L] : enumerate(Lanes)) {
        SetStep(L, Round, Index % Cut.ColumnLanes);
        Arguments.emplace_back(Context.Inputs.arguments(B, L.Row))
            .append({Context.record(B, L.Row), L.Own, B.getInt64(0)});
      }
      emitSteps(Arguments);
    });
    for (const Lane &L : ArrayRef(Lanes).take_front(Cut.RowLanes)) {
      SetStep(L, Rounds, 0);
      copyState(B, L.Shared, L.Own);
    }
  });
}

uint32_t TileEmitter::run() {
  Value *Begin = Context.Begin, *End = Context.End;
  Value *Left = SPWAVE_FIELD(spwave_tile, first_column).load(B, Context.Tile);
  emitLoop(B, Begin, End, "fresh", [&](Value *Row) {
    emitIf(B, B.CreateICmpUGE(firstColumn(Row), Left), [&] {
      B.CreateStore(
          B.getInt64(RowCoroutine::Fresh),
          member(stateOf(B, Context.Call, Row), RowCoroutine::NextStep));
    });
  });

  if (Cut.RowLanes > 1 || (Cut.ColumnLanes > 1 && !Code.Carries)) {
    Value *Height = B.getInt64(Cut.RowLanes);
    Value *Groups = B.CreateUDiv(B.CreateSub(End, Begin), Height);
    emitLoop(B, B.getInt64(0), Groups, "group", [&](Value *Group) {
      Value *Top = B.CreateNSWAdd(Begin, B.CreateNSWMul(Group, Height));
      Value *Bottom = plus(Top, Cut.RowLanes);
      // A row's prologue may need the same column of the row above.
      Value *Column = B.CreateBinaryIntrinsic(
          Intrinsic::umax, Left,
          plus(firstColumn(plus(Top, Cut.RowLanes - 1)), Cut.RowLanes > 1));
      emitIf(B, B.CreateICmpULT(Column, EndColumn), [&] {
        advance(Top, Bottom, Column);
        emitLanes(Top, Column);
      });
      advance(Top, Bottom, EndColumn);
    });
    Begin = B.CreateAdd(Begin, B.CreateMul(Groups, Height));
  }
  advance(Begin, End, EndColumn);
  return Advance->getDataLayout().getTypeAllocSize(Code.State);
}

uint32_t spwave::emitTileBody(IRBuilderBase &B, Function &Parent,
                              const AffinePlan &P, const TileContext &Context,
                              const DebugLoc &Location) {
  return TileEmitter(B, Parent, P, Context, Location).run();
}
