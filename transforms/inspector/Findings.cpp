//===- Findings.cpp - Emits what fills in a spwave_inspection -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/inspector/Findings.h"

#include "transforms/inspector/InspectorSlice.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/LiveIns.h"

using namespace llvm;
using namespace spwave;

/// An inspector with more windows to check leaves that to the runtime. Inline,
/// they would take longer to compile than all else that is made for the loop.
static constexpr int MaxInlineNotes = 6;

BasicBlock *spwave::emitVerdict(Function &F, spwave_verdict Verdict,
                                const Twine &Name) {
  IRBuilder<> B(BasicBlock::Create(F.getContext(), Name, &F));
  return B.CreateRet(B.getInt32(Verdict))->getParent();
}

void spwave::lowerEarlyExits(Function &F, Value *Iteration, BasicBlock *Done) {
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "leaves", &F));
  Value *Trips = SPWAVE_FIELD(spwave_call, trips).load(B, F.getArg(0));
  B.CreateCondBr(B.CreateICmpEQ(B.CreateAdd(Iteration, B.getInt64(1)), Trips),
                 Done, emitVerdict(F, SPWAVE_EXITS_EARLY, "exits.early"));
  lowerExits(F, B.GetInsertBlock());
}

void Findings::Hull::extend(IRBuilderBase &B, Value *From, Value *To) const {
  Low.set(B, B.CreateBinaryIntrinsic(Intrinsic::smin, Low.get(B), From));
  High.set(B, B.CreateBinaryIntrinsic(Intrinsic::smax, High.get(B), To));
}

Findings::Findings(IRBuilderBase &B, Value *Object,
                   ArrayRef<spwave_access> Accesses, bool Tiled)
    : F(*B.GetInsertBlock()->getParent()), Accesses(Accesses), Tiled(Tiled),
      Object(Object),
      Windows(SPWAVE_FIELD(spwave_inspection, windows).load(B, Object)),
      Steps(B, SPWAVE_FIELD(spwave_inspection, steps_left).load(B, Object),
            "steps"),
      Stopped(emitVerdict(F, SPWAVE_STOPPED, "stopped")) {
  // In registers a hull needs a PHI in every loop, which is slow to compile.
  Value *Table = SPWAVE_FIELD(spwave_inspection, hulls).load(B, Object);
  for (unsigned Id = 0; Id < Accesses.size(); ++Id) {
    if (isInRegisters(Id)) {
      Hulls.push_back({{B, B.getInt64(INT64_MAX), "low"},
                       {B, B.getInt64(INT64_MIN), "high"}});
      continue;
    }
    Value *Entry = elementOf<spwave_range>(B, Table, B.getInt64(Id));
    Hulls.push_back(
        {Variable(SPWAVE_FIELD(spwave_range, low).address(B, Entry)),
         Variable(SPWAVE_FIELD(spwave_range, high).address(B, Entry))});
  }
}

/// Asks the runtime first if [Low, High) is not within the access's window.
void Findings::admit(IRBuilderBase &B, unsigned Id, Value *Low, Value *High) {
  Value *Window = elementOf<spwave_range>(B, Windows, B.getInt64(Id));
  Value *First = SPWAVE_FIELD(spwave_range, low).load(B, Window);
  Value *End = SPWAVE_FIELD(spwave_range, high).load(B, Window);
  Value *StartsOutside =
      B.CreateICmpUGE(B.CreateSub(Low, First), B.CreateSub(End, First));
  emitRarely(B, B.CreateOr(StartsOutside, B.CreateICmpUGT(High, End)), [&] {
    emitEscape(B,
               B.CreateIsNull(SPWAVE_CALL(B, spwave_admit, Object,
                                          B.getInt32(Id), Low, High)),
               Stopped);
  });
}

void Findings::note(IRBuilderBase &B, unsigned Id, Value *Low, Value *High) {
  if (IsLarge && isWindowed(Id)) {
    Value *Noted =
        SPWAVE_CALL(B, spwave_extend, Object, B.getInt32(Id), Low, High);
    return emitEscape(B, B.CreateIsNull(Noted), Stopped);
  }
  if (isWindowed(Id))
    admit(B, Id, Low, High);
  Hulls[Id].extend(B, Low, High);
}

void Findings::lowerTouch(IRBuilderBase &B, Marker &Touch, Place Where) {
  const spwave_access &Info = Accesses[Touch.id()];
  Value *Low =
      B.CreatePtrToInt(Touch.value(InspectorSlice::Low), B.getInt64Ty());
  Value *High =
      B.CreatePtrToInt(Touch.value(InspectorSlice::High), B.getInt64Ty());
  int64_t Size = Touch.value(InspectorSlice::High)
                     ->getPointerOffsetFrom(Touch.value(InspectorSlice::Low),
                                            F.getDataLayout())
                     .value_or(0);
  // A row of indices. Whichever way the rows go, one of these is of use.
  if (Info.role == SPWAVE_INDEX && Size == 0)
    for (int64_t Offset : {-1024, 1024})
      emitPrefetch(B, Touch.value(InspectorSlice::Low), Offset);
  const Hull &H = Hulls[Touch.id()];
  bool Windowed = isWindowed(Touch.id());
  if (Where == Place::Invariant && Size > 0 && Info.role != SPWAVE_INDEX &&
      Info.role != SPWAVE_SCRATCH) {
    H.Low.set(B, Low);
    return H.High.set(B, High);
  }
  // Nearly every row extends the hull, so a branch would lose.
  bool InInnerLoop = Where == Place::InnerLoop;
  if (Windowed && !InInnerLoop && (Size > 0 || Info.role == SPWAVE_INDEX))
    return note(B, Touch.id(), Low, High);
  if (!Windowed && (Tiled || !InInnerLoop)) {
    Value *Any = Size > 0 ? B.getTrue() : B.CreateICmpSLT(Low, High);
    return H.extend(B, B.CreateSelect(Any, Low, B.getInt64(INT64_MAX)),
                    B.CreateSelect(Any, High, B.getInt64(INT64_MIN)));
  }
  // The hull lies within the window, and few accesses extend it.
  Value *Matters = B.CreateOr(B.CreateICmpSLT(Low, H.Low.get(B)),
                              B.CreateICmpSGT(High, H.High.get(B)));
  if (Size <= 0 && Info.role != SPWAVE_INDEX)
    Matters = B.CreateAnd(Matters, B.CreateICmpSLT(Low, High));
  // An address so high that its end wraps around is not within anything.
  else if (Info.role == SPWAVE_INDEX)
    Matters = B.CreateOr(Matters, B.CreateICmpSGT(Low, High));
  emitRarely(B, Matters, [&] { note(B, Touch.id(), Low, High); });
}

void Findings::finish(IRBuilderBase &B) {
  for (size_t Id = 0; Id < Hulls.size(); ++Id)
    if (isInRegisters(Id))
      SPWAVE_CALL(B, spwave_record, Object, B.getInt32(Id),
                  Hulls[Id].Low.get(B), Hulls[Id].High.get(B));
  SPWAVE_FIELD(spwave_inspection, steps_left).store(B, Object, Steps.get(B));
}

void Findings::lowerAll(unsigned RowDepth) {
  DenseMap<Marker *, Place> Places;
  ControlFlow Flow(F);
  // A path that two ways share is copied, and the copies may differ.
  SmallVector<unsigned> Copies(Accesses.size());
  for (Marker *Touch : findMarkers(F, Marker::Touch))
    ++Copies[Touch->id()];
  for (Marker *Touch : findMarkers(F, Marker::Touch)) {
    Value *Whole = Touch->value(InspectorSlice::Low);
    while (isFieldAddress(Whole))
      Whole = cast<Instruction>(Whole)->getOperand(0);
    auto *Source = dyn_cast<Instruction>(Whole);
    bool Stays = RowDepth && (!Source || Source->getParent()->isEntryBlock());
    Places[Touch] = Stays && Copies[Touch->id()] == 1 ? Place::Invariant
                    : Flow.Loops.getLoopDepth(Touch->getParent()) > RowDepth
                        ? Place::InnerLoop
                        : Place::Row;
  }
  IsLarge = count_if(make_first_range(Places), [&](Marker *Touch) {
              return isWindowed(Touch->id());
            }) > MaxInlineNotes;
  lowerMarkers(F, Marker::Touch, [&](IRBuilderBase &B, Marker &M) {
    lowerTouch(B, M, Places.at(&M));
  });
  lowerMarkers(F, Marker::Step, [&](IRBuilderBase &B, Marker &M) {
    emitEscape(B, B.CreateICmpUGE(M.value(0), Steps.get(B)), Stopped);
    Steps.add(B, B.CreateNeg(M.value(0)));
  });
}
