//===- Executor.cpp - The function that each thread runs ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/executor/Executor.h"

#include "transforms/executor/Iteration.h"
#include "transforms/executor/TaskLoop.h"
#include "transforms/executor/TileBody.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/lowering/HistogramLowering.h"
#include "transforms/lowering/Record.h"
#include "transforms/normalize/Reductions.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace spwave;

/// The start and the size of what \p Worker owns of each updated array.
static SmallVector<Value *> loadOwned(IRBuilderBase &B, const Plan &P,
                                      Value *Worker) {
  SmallVector<Value *> Bounds;
  Value *Table = SPWAVE_CALL(B, spwave_get_owned, Worker);
  for (unsigned Array = 0; Array <= P.Updates.back().Array; ++Array) {
    Value *Range = elementOf<spwave_range>(B, Table, B.getInt64(Array));
    Value *Low = SPWAVE_FIELD(spwave_range, low).load(B, Range);
    Bounds.append(
        {Low,
         B.CreateSub(SPWAVE_FIELD(spwave_range, high).load(B, Range), Low)});
  }
  return Bounds;
}

/// \p Owned and the parameter after it are a pair from loadOwned.
static void guardUpdate(const OwnedUpdate &U, Argument *Owned,
                        ValueToValueMapTy &Map) {
  auto *Store = cast<StoreInst>(Map[U.Store]);
  IRBuilder<> B(Store);
  Value *Address = B.CreatePtrToInt(Store->getPointerOperand(), B.getInt64Ty());
  Instruction *Then = SplitBlockAndInsertIfThen(
      B.CreateICmpULT(B.CreateSub(Address, Owned), Owned + 1),
      Store->getIterator(), /*Unreachable=*/false,
      MDBuilder(B.getContext()).createLikelyBranchWeights());
  for (Instruction *Link : U.Chain)
    cast<Instruction>(Map[Link])->moveBefore(*Then->getParent(),
                                             Then->getIterator());
  Store->moveBefore(*Then->getParent(), Then->getIterator());
}

static void emitIteration(IRBuilderBase &B, const Plan &P,
                          SmallVector<Value *> Arguments,
                          ArrayRef<Value *> Extra, Value *Record,
                          ArrayRef<Value *> Owned = {}) {
  ValueToValueMapTy Map;
  append_range(Arguments, Extra);
  Arguments.push_back(Record);
  append_range(Arguments, Owned);
  Kernel Iteration =
      makeIteration(P, Map, SmallVector<Type *>(Owned.size(), B.getInt64Ty()));

  if (const auto *Wavefront = dyn_cast<WavefrontPlan>(&P))
    for (const Stream &S : Wavefront->Streams)
      prefetch(S, Map);

  for (const Loop *L : P.StepLoops) {
    IRBuilder<> Top(
        &*cast<BasicBlock>(Map[L->getHeader()])->getFirstInsertionPt());
    createMarker(Top, Marker::Part, {});
  }
  if (!Owned.empty())
    for (const OwnedUpdate &U : P.Updates)
      guardUpdate(U, Iteration.Body->arg_end() - Owned.size() + 2 * U.Array,
                  Map);
  emitInline(B, *Iteration.Body, Arguments);
}

static void widenReach(IRBuilderBase &B, Marker &Touch,
                       ArrayRef<AllocaInst *> Ends) {
  Value *Low = B.CreateFreeze(B.CreatePtrToInt(Touch.value(0), B.getInt64Ty()));
  auto Widen = [&](AllocaInst *End, Intrinsic::ID Which, Value *To) {
    B.CreateStore(
        B.CreateBinaryIntrinsic(Which, B.CreateLoad(B.getInt64Ty(), End), To),
        End);
  };
  Widen(Ends[0], Intrinsic::umin, Low);
  Widen(Ends[1], Intrinsic::umax,
        B.CreateBinaryIntrinsic(Intrinsic::uadd_sat, Low, Touch.value(1)));
}

/// Runs the iterations of a tile whole and in order, in a loop that the
/// vectorizer can take. \p Extra has the members of the scratch arrays.
static void emitRange(IRBuilderBase &B, const Plan &P,
                      const TileContext &Context, SmallVector<Value *> Extra) {
  for (auto [Index, Base] : enumerate(P.basesOf(ArrayPlan::Histogram))) {
    HistogramWindow Window = HistogramWindow::open(
        B,
        SPWAVE_CALL(B, spwave_get_histogram, Context.Worker, Context.Number,
                    B.getInt32(Index)),
        Context.Inputs.base(Base));
    Extra.append({Window.Shared, Window.Local});
  }
  SmallVector<AllocaInst *> Parts;
  for (unsigned Index : P.Carried.Reduced) {
    Value *Start = Context.Inputs.input(P.K.Starts[Index]);
    B.CreateStore(
        freshValue(P.K.reduction(Index), Start),
        Parts.emplace_back(emitVariable(B, Start->getType(), "part")));
  }
  // The lowest and the highest address of each tally.
  SmallVector<AllocaInst *> Reach;
  for (size_t Left = P.tallies().size(); Left; --Left)
    for (uint64_t Empty : {UINT64_MAX, uint64_t{0}})
      B.CreateStore(B.getInt64(Empty), Reach.emplace_back(emitVariable(
                                           B, B.getInt64Ty(), "reach")));
  auto Current = [&](AllocaInst *Part) {
    return B.CreateLoad(Part->getAllocatedType(), Part);
  };

  emitLoop(B, Context.Begin, Context.End, "iteration", [&](Value *Iteration) {
    SmallVector<Value *> Arguments = Context.Inputs.arguments(B, Iteration);
    for (auto [Index, Part] : zip_equal(P.Carried.Reduced, Parts))
      Arguments[P.K.carried(Index)->getArgNo()] = Current(Part);
    emitIteration(B, P, Arguments, Extra, Context.record(B, Iteration));
  });
  lowerMarkers(*B.GetInsertBlock()->getParent(), Marker::Next,
               [&](IRBuilderBase &At, Marker &Next) {
                 for (auto [Index, Part] : zip_equal(P.Carried.Reduced, Parts))
                   At.CreateStore(Next.value(Index), Part);
               });

  lowerMarkers(*B.GetInsertBlock()->getParent(), Marker::Touch,
               [&](IRBuilderBase &At, Marker &Touch) {
                 widenReach(At, Touch,
                            ArrayRef(Reach).slice(2 * Touch.id(), 2));
               });
  Parts.insert(Parts.begin(), Reach.begin(), Reach.end());
  Value *Partials = SPWAVE_FIELD(spwave_call, partials).load(B, Context.Call);
  for (auto [Member, Part] : enumerate(Parts))
    B.CreateStore(Current(Part),
                  B.CreateInBoundsGEP(partialsType(P), Partials,
                                      {Context.Number, B.getInt32(Member)}));
  emitErrnoCheck(B, Context.Errno, Context.Worker, Context.Number);
}

/// A count that starts from zero never runs out.
static void lowerParts(Function &F, Value *Worker, Value *StepsLeft) {
  lowerMarkers(F, Marker::Part, [&](IRBuilderBase &B, Marker &) {
    Value *Left =
        B.CreateSub(B.CreateLoad(B.getInt64Ty(), StepsLeft), B.getInt64(1));
    B.CreateStore(Left, StepsLeft);
    emitRarely(B, B.CreateIsNull(Left), [&] {
      Value *More = SPWAVE_CALL(B, spwave_next_part, Worker);
      B.CreateStore(More, StepsLeft);
      createMarker(B, Marker::ExitIf, B.CreateIsNull(More));
    });
  });
}

///     for each number in each task {
///       that iteration or tile;             // may go to "rollback"
///       if (errno) spwave_note_errno(worker, number);
///     }
Executor spwave::emitExecutor(Function &Parent, const Plan &P,
                              const DebugLoc &Location) {
  IRBuilder<> B(Parent.getContext());
  auto [F, Call, Worker, Inputs, Records, Errno] =
      ExecutorStart(B, Parent, P, "executor", Location);
  Executor Result = {&F};
  SmallVector<Value *> Extra = loadScratch(B, P, Worker);

  Value *StepsLeft =
      P.StepLoops.empty() ? nullptr : emitVariable(B, B.getInt64Ty(), "steps");
  auto EmitIterations = [&](Value *Task, ArrayRef<Value *> Owned) {
    emitTask(B, Task, "iteration", [&](Value *Number) {
      emitIteration(B, P, Inputs.arguments(B, Number), Extra,
                    Inputs.record(B, Records, Number), Owned);
      emitErrnoCheck(B, Errno, Worker, Number);
    });
  };
  auto EmitTile = [&](Value *Number) {
    Value *Tiles = SPWAVE_FIELD(spwave_call, tiles).load(B, Call);
    Value *Tile = elementOf<spwave_tile>(B, Tiles, Number);
    TileContext Context = {Inputs,
                           Call,
                           Worker,
                           Errno,
                           Number,
                           Tile,
                           SPWAVE_FIELD(spwave_tile, begin).load(B, Tile),
                           SPWAVE_FIELD(spwave_tile, end).load(B, Tile),
                           SPWAVE_FIELD(spwave_tile, records).load(B, Tile)};
    if (P.steps())
      Result.RowBytes =
          emitTileBody(B, Parent, cast<AffinePlan>(P), Context, Location);
    else
      emitRange(B, P, Context, Extra);
  };
  emitTaskLoop(B, Worker, [&](Value *Task) {
    if (isa<TiledPlan>(P))
      return emitTask(B, Task, "tile", EmitTile);
    if (StepsLeft)
      B.CreateStore(SPWAVE_FIELD(spwave_task, steps).load(B, Task), StepsLeft);
    if (P.Updates.empty())
      return EmitIterations(Task, {});
    // Guards cost a small body half as much again, and few tasks need them.
    Value *IsShared =
        B.CreateIsNotNull(SPWAVE_FIELD(spwave_task, is_shared).load(B, Task));
    emitRarely(B, IsShared,
               [&] { EmitIterations(Task, loadOwned(B, P, Worker)); });
    emitIf(B, B.CreateNot(IsShared), [&] { EmitIterations(Task, {}); });
  });
  lowerParts(F, Worker, StepsLeft);

  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "rollback", &F));
  SPWAVE_CALL(B, spwave_roll_back, Worker);
  B.CreateRetVoid();
  lowerExits(F, B.GetInsertBlock());
  simplify(F);
  // Each lane has brought counters of its own, and an accumulator in memory.
  if (P.steps())
    runPasses(
        F, "loop(indvars),early-cse<memssa>,loop-mssa(licm<allowspeculation>)");
  if (P.packing())
    Result.Packed = emitPackedExecutor(Parent, P, Location);
  return Result;
}
