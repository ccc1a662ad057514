//===- ReplayInspector.cpp - Slices and emits a replay --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/dataflow/CacheKey.h"
#include "transforms/inspector/Findings.h"
#include "transforms/inspector/Inspectors.h"
#include "transforms/inspector/RangeCoalescing.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"
#include "transforms/lowering/Frame.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

/// Adds an access to \p S. What a replay reads may hang on what it has stored,
/// so there are no stages and all of it is probed.
static unsigned addProbed(InspectorSlice &S, Value *Base, spwave_role Role,
                          uint32_t Granule, uint32_t Flags = 0) {
  if (Base && !is_contained(S.Bases, Base))
    S.Bases.push_back(Base);
  spwave_access &Entry = S.Accesses.emplace_back();
  Entry.role = Role;
  Entry.array = S.arrayOf(Base);
  Entry.granule = Granule;
  Entry.flags = Flags | SPWAVE_SPECULATIVE;
  return S.Accesses.size() - 1;
}

/// \p V, an input of one kernel or a global, as \p K has it.
static Value *inKernel(const Kernel &K, Value *V) {
  auto *Input = dyn_cast_if_present<Argument>(V);
  return Input ? K.Body->getArg(Input->getArgNo()) : V;
}

Error spwave::sliceReplay(const Plan &P, InspectorSlice &S) {
  if (!P.K.Replay)
    return Error::success();
  Function &F = *createFunction(*P.K.Replay, P.K.Replay->getFunctionType(),
                                "spwave.replay");
  S.Replay = {TemporaryFunction(&F), P.K.NumInputs, P.K.Starts, P.K.Names};
  ValueToValueMapTy Map;
  cloneBody(*P.K.Replay, F, Map);
  makeSpeculatable(F);

  unsigned First = S.Accesses.size();
  for (auto [Base, Bytes, IsSettled] : P.K.Replayed) {
    addProbed(S, Base, SPWAVE_REPLAYED, Bytes, IsSettled ? SPWAVE_SETTLED : 0);
    addProbed(S, Base, SPWAVE_INDEX, Bytes, SPWAVE_APART);
  }
  lowerMarkers(F, Marker::Touch, [&](IRBuilderBase &B, Marker &Pin) {
    createMarker(B, Marker::Touch, to_vector_of<Value *>(Pin.values()),
                 First + 2 * Pin.id());
  });
  for (Instruction &I : instructions(F)) {
    if (!isa<LoadInst>(I) || I.hasMetadata(ReplayedTag))
      continue;
    IRBuilder<> B(&I);
    Value *Low = I.getOperand(0);
    uint64_t Bytes = I.getDataLayout().getTypeStoreSize(I.getType());
    createMarker(
        B, Marker::Touch,
        {Low, B.CreatePtrAdd(Low, B.getInt64(Bytes)), B.getInt64(0),
         B.getInt64(0)},
        addProbed(S, inKernel(P.K, S.Replay.baseOf(Low)), SPWAVE_INDEX, Bytes));
  }
  SmallVector<Value *> BaseOfAccess;
  for (const spwave_access &A : S.Accesses)
    BaseOfAccess.push_back(A.array == SPWAVE_NO_ARRAY
                               ? nullptr
                               : inKernel(S.Replay, S.Bases[A.array]));
  for (unsigned Input : findKeyInputs(S.Replay, BaseOfAccess))
    if (!is_contained(S.Scalars, Input))
      S.Scalars.push_back(Input);

  ControlFlow Flow(F);
  for (Loop *Inner : Flow.Loops.getLoopsInPreorder())
    markStep(*Inner->getHeader());
  return takeBothWays(F);
}

namespace {
class ReplayEmitter {
public:
  ReplayEmitter(IRBuilderBase &B, const Plan &P, const InspectorSlice &S)
      : P(P), S(S), F(*B.GetInsertBlock()->getParent()), State(F.getArg(2)),
        Shadows(SPWAVE_FIELD(spwave_replay, shadows).load(B, State)),
        Found(B, F.getArg(1), S.Accesses, /*Tiled=*/false) {}

  void run(IRBuilderBase &B);

private:
  Value *field(IRBuilderBase &B, const Field &Member, unsigned Array) const {
    return Member.load(B,
                       elementOf<spwave_shadow>(B, Shadows, B.getInt64(Array)));
  }
  void stopUnless(IRBuilderBase &B, Value *Succeeded) {
    emitEscape(B, B.CreateIsNull(Succeeded), Found.stopped());
  }
  Value *elementAt(IRBuilderBase &B, Value *Pointer, unsigned Array);
  Value *placeOf(IRBuilderBase &B, Value *Element, unsigned Array) const;
  void lowerLoad(LoadInst &Load);
  void lowerStore(IRBuilderBase &B, Marker &Store);
  void lowerLog(IRBuilderBase &B, Marker &Log);
  void lowerPins();

  const Plan &P;
  const InspectorSlice &S;
  Function &F;
  Value *State, *Shadows;
  Findings Found;
  BasicBlock *Unsettled = emitVerdict(F, SPWAVE_UNSETTLED, "unsettled");
};
} // namespace

/// Its position in the shadow, which is widened if need be.
Value *ReplayEmitter::elementAt(IRBuilderBase &B, Value *Pointer,
                                unsigned Array) {
  Value *Address = B.CreatePtrToInt(Pointer, B.getInt64Ty());
  // The rotation takes an address between two elements out of range.
  auto Position = [&] {
    Value *Offset = B.CreateSub(
        Address, field(B, SPWAVE_FIELD(spwave_shadow, original), Array));
    return B.CreateIntrinsic(
        Intrinsic::fshr, B.getInt64Ty(),
        {Offset, Offset,
         B.getInt64(Log2_32(P.K.Replayed[Array].ElementBytes))});
  };
  Variable Element(B, Position(), "element");
  Value *Count = field(B, SPWAVE_FIELD(spwave_shadow, count), Array);
  emitRarely(B, B.CreateICmpUGE(Element.get(B), Count), [&] {
    stopUnless(B,
               SPWAVE_CALL(B, spwave_cover, State, B.getInt32(Array), Address));
    Element.set(B, Position());
  });
  return Element.get(B);
}

Value *ReplayEmitter::placeOf(IRBuilderBase &B, Value *Element,
                              unsigned Array) const {
  return B.CreateInBoundsGEP(
      B.getIntNTy(8 * P.K.Replayed[Array].ElementBytes),
      field(B, SPWAVE_FIELD(spwave_shadow, values), Array), Element);
}

void ReplayEmitter::lowerLoad(LoadInst &Load) {
  unsigned Array = mdconst::extract<ConstantInt>(
                       Load.getMetadata(ReplayedTag)->getOperand(0))
                       ->getZExtValue();
  IRBuilder<> B(&Load);
  Value *Element = elementAt(B, Load.getPointerOperand(), Array);
  Value *Known = B.CreateLoad(
      B.getInt8Ty(),
      elementOf<uint8_t>(
          B, field(B, SPWAVE_FIELD(spwave_shadow, states), Array), Element));
  emitRarely(B, B.CreateICmpEQ(Known, B.getInt8(SPWAVE_UNKNOWN)), [&] {
    stopUnless(B,
               SPWAVE_CALL(B, spwave_fetch, State, B.getInt32(Array), Element));
  });
  Load.setOperand(0, placeOf(B, Element, Array));
  Load.setMetadata(ReplayedTag, nullptr);
}

void ReplayEmitter::lowerStore(IRBuilderBase &B, Marker &Store) {
  unsigned Array = Store.id();
  Value *Element = elementAt(B, Store.value(0), Array);
  Value *Place = placeOf(B, Element, Array);
  Value *Known = elementOf<uint8_t>(
      B, field(B, SPWAVE_FIELD(spwave_shadow, states), Array), Element);
  if (P.K.Replayed[Array].IsSettled) {
    Value *Pin = elementOf<uint8_t>(
        B, field(B, SPWAVE_FIELD(spwave_shadow, pins), Array), Element);
    emitEscape(B, B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), Pin)),
               Unsettled);
  }
  B.CreateStore(Store.value(1), Place);
  B.CreateStore(B.getInt8(SPWAVE_STORED), Known);
}

void ReplayEmitter::lowerLog(IRBuilderBase &B, Marker &Log) {
  Value *Entry = Log.value(0);
  if (Entry->getType()->isPointerTy())
    Entry = B.CreatePtrDiff(B.getInt8Ty(), Entry, Log.value(1));
  const Field &Next = SPWAVE_FIELD(spwave_replay, log);
  Value *Limit = SPWAVE_FIELD(spwave_replay, log_limit).load(B, State);
  emitRarely(B, B.CreateICmpUGT(Next.load(B, State), Limit),
             [&] { stopUnless(B, SPWAVE_CALL(B, spwave_grow_log, State)); });
  Value *Place = Next.load(B, State);
  B.CreateAlignedStore(Entry, Place, Align(1));
  Next.store(B, State,
             B.CreateInBoundsPtrAdd(
                 Place, B.getInt64(F.getDataLayout().getTypeStoreSize(
                            Entry->getType()))));
}

void ReplayEmitter::lowerPins() {
  const spwave_access *First =
      &*std::ranges::find(S.Accesses, SPWAVE_REPLAYED, &spwave_access::role);
  for (Marker *Touch : findMarkers(F, Marker::Touch)) {
    const spwave_access &Info = S.Accesses[Touch->id()];
    if (Info.role != SPWAVE_REPLAYED)
      continue;
    IRBuilder<> B(Touch);
    stopUnless(
        B, SPWAVE_CALL(B, spwave_pin, State, B.getInt32((&Info - First) / 2),
                       B.CreatePtrToInt(Touch->value(InspectorSlice::Low),
                                        B.getInt64Ty()),
                       B.CreatePtrToInt(Touch->value(InspectorSlice::High),
                                        B.getInt64Ty())));
    Touch->eraseFromParent();
  }
}

void ReplayEmitter::run(IRBuilderBase &B) {
  Value *Iteration = F.getArg(3);
  Value *Carried = SPWAVE_FIELD(spwave_replay, carried).load(B, State);
  auto SlotOf = [&](IRBuilderBase &At, unsigned Index) {
    return elementOf<uint64_t>(At, Carried, At.getInt64(Index));
  };
  SmallVector<Value *> Arguments(Frame(P, B, F.getArg(0)).inputs());
  Arguments.push_back(Iteration);
  const Marker &Next = S.Replay.marker(Marker::Next);
  for (auto [Index, Start] : enumerate(P.K.Starts)) {
    Value *First = Arguments[Start];
    Arguments.push_back(
        isa<PoisonValue>(Next.value(Index))
            ? Next.value(Index)
            : B.CreateSelect(B.CreateIsNull(Iteration), First,
                             B.CreateLoad(First->getType(), SlotOf(B, Index))));
  }
  emitInline(B, *S.Replay.Body, Arguments);
  BasicBlock *Done = emitLabel(B, "done");
  Found.finish(B);

  batchMarkers(F, S.Accesses, Precision::Exact);
  lowerPins();
  Found.lowerAll(/*RowDepth=*/0);
  SmallVector<LoadInst *> Loads;
  for (Instruction &I : instructions(F))
    if (I.hasMetadata(ReplayedTag))
      Loads.push_back(cast<LoadInst>(&I));
  for (LoadInst *Load : Loads)
    lowerLoad(*Load);
  lowerMarkers(F, Marker::Store,
               [&](IRBuilderBase &At, Marker &M) { lowerStore(At, M); });
  lowerMarkers(F, Marker::Log,
               [&](IRBuilderBase &At, Marker &M) { lowerLog(At, M); });
  lowerMarkers(F, Marker::Next, [&](IRBuilderBase &At, Marker &M) {
    for (auto [Index, Handed] : enumerate(M.values()))
      if (!isa<PoisonValue>(Handed))
        At.CreateStore(Handed, SlotOf(At, Index));
  });
  lowerEarlyExits(F, Iteration, Done);
  tidy(F);
  keepScalar(F);
}

Function *spwave::emitReplay(Function &Parent, const Plan &P,
                             const InspectorSlice &S) {
  IRBuilder<> B(beginInspector(
      Parent, "replay",
      Signature<decltype(spwave_loop_info::replay)>::get(Parent.getContext()),
      {"call", "findings", "replay", "iteration"}));
  Function *F = B.GetInsertBlock()->getParent();
  ReplayEmitter(B, P, S).run(B);
  return F;
}
