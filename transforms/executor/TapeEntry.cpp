//===- TapeEntry.cpp - The code for one form of entry ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/executor/TapeEntry.h"
#include "transforms/executor/Iteration.h"
#include "transforms/executor/Lockstep.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include <map>

using namespace llvm;
using namespace spwave;

/// Metadata on an instruction whose result is on the tape. It has the position
/// of its slot in a frame, and whether it is stored as an offset.
static constexpr StringLiteral PackedTag = "spwave.packed";

static void tag(Instruction &I, unsigned Position, bool IsNarrow) {
  IRBuilder<> B(I.getContext());
  I.setMetadata(PackedTag,
                MDNode::get(I.getContext(),
                            {ConstantAsMetadata::get(B.getInt32(Position)),
                             ConstantAsMetadata::get(B.getInt1(IsNarrow))}));
}

static bool isPrefetch(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::prefetch;
}

static bool isWideIndex(const LoadInst *Load, const Plan &P) {
  return (Load->getType()->isIntegerTy(32) ||
          Load->getType()->isIntegerTy(64)) &&
         P.Analysis.Flow.Loops.getLoopFor(Load->getParent());
}

bool spwave::hasForm(const Plan &P, unsigned Form) {
  bool InLanes = Form & SPWAVE_IN_LANES;
  if (!(Form & SPWAVE_NARROW))
    return !InLanes || P.packing()->HasLanes;
  // Only the kind of entry that most are is worth a second form.
  return InLanes == P.packing()->HasLanes &&
         any_of(make_first_range(P.packing()->Loads),
                [&](const LoadInst *Load) { return isWideIndex(Load, P); });
}

/// The iterations of an entry, with tags on what the tape has.
static TemporaryFunction makeLanes(const Plan &P, unsigned Form) {
  const PackingPlan &Packing = *P.packing();
  ValueToValueMapTy Map;
  Kernel Step =
      makeIteration(P, Map, PointerType::getUnqual(P.K.Body->getContext()));
  for (auto [Index, Load] : enumerate(make_first_range(Packing.Loads)))
    tag(*cast<Instruction>(Map[Load]), Index,
        (Form & SPWAVE_NARROW) && isWideIndex(Load, P));
  for (const Stream &S : cast<WavefrontPlan>(P).Streams)
    prefetch(S, Map);
  if (!(Form & SPWAVE_IN_LANES))
    return std::move(Step.Body);
  Lockstep Lanes = runInLockstep(*Step.Body, SPWAVE_LANES);
  for (Instruction *Vote : Lanes.Votes)
    tag(*Vote, Packing.Loads.size(), /*IsNarrow=*/false);
  return std::move(Lanes.Body);
}

namespace {
struct Slot {
  Instruction *Load; ///< Or a vote.
  uint64_t Offset;
  bool IsNarrow;
};

struct BlockFrame {
  SmallVector<Slot> Slots;
  uint64_t Bytes = 0;
};

using Frames = MapVector<BasicBlock *, BlockFrame>;
} // namespace

static uint64_t tagOf(const Instruction *Load, unsigned Operand) {
  return mdconst::extract<ConstantInt>(
             Load->getMetadata(PackedTag)->getOperand(Operand))
      ->getZExtValue();
}

/// A load gets no slot if it only serves to find others or to decide votes, as
/// row pointers do. The lanes of one load lie side by side.
static Frames layOut(Function &Reader) {
  SmallVector<Instruction *> Effects;
  for (Instruction &I : instructions(Reader))
    if (I.isTerminator() || I.mayHaveSideEffects())
      Effects.push_back(&I);
  PostDominatorTree PostDominators(Reader);
  Slice Needed = backwardSlice(Effects, PostDominators, [](Use &U) {
    return !cast<Instruction>(U.getUser())->hasMetadata(PackedTag);
  });
  std::multimap<uint64_t, Instruction *> Loads;
  for (Instruction &I : instructions(Reader))
    if (I.hasMetadata(PackedTag) && Needed.contains(&I))
      Loads.emplace(tagOf(&I, 0), &I);

  Frames Result;
  for (Instruction *Load : make_second_range(Loads)) {
    BlockFrame &Frame = Result[Load->getParent()];
    bool IsNarrow = tagOf(Load, 1);
    Frame.Slots.push_back({Load, Frame.Bytes, IsNarrow});
    Frame.Bytes +=
        IsNarrow ? sizeof(int16_t)
                 : Load->getDataLayout().getTypeStoreSize(Load->getType());
  }
  return Result;
}

/// Returns the address of the next \p Bytes of the tape.
static Value *take(IRBuilderBase &B, Value *Cursor, uint64_t Bytes) {
  Value *Start = B.CreateLoad(B.getPtrTy(), Cursor, "frame");
  B.CreateStore(B.CreatePtrAdd(Start, B.getInt64(Bytes)), Cursor);
  return Start;
}

static Value *read(IRBuilderBase &B, Type *Ty, Value *Frame, uint64_t Offset) {
  LoadInst *Load = B.CreateAlignedLoad(
      Ty, B.CreateInBoundsPtrAdd(Frame, B.getInt64(Offset)), Align(1));
  Load->setMetadata(LLVMContext::MD_invariant_load,
                    MDNode::get(B.getContext(), {}));
  return Load;
}

/// Returns the index that \p Load gives. It is not negative, so its extensions
/// become the sum itself, and the anchor can move into an array's base.
static Value *widen(IRBuilderBase &B, Instruction &Load, Value *Anchor,
                    Value *Offset) {
  Value *Index = B.CreateNSWAdd(Anchor, B.CreateSExt(Offset, B.getInt64Ty()));
  for (User *U : Load.users())
    if (isa<SExtInst, ZExtInst>(U) && U->getType() == Index->getType())
      U->replaceAllUsesWith(Index);
  return B.CreateTrunc(Index, Load.getType());
}

static Value *cursorOf(Function &F) { return F.getArg(F.arg_size() - 1); }

/// A narrow entry starts with its *anchor*, which all its offsets are from.
static void readFromTape(Function &F, const Frames &Layout, bool IsNarrow) {
  constexpr int64_t PrefetchDistance = 2048;
  IRBuilder<> B(&F.getEntryBlock().front());
  Instruction *First = &*B.GetInsertPoint();
  Value *Anchor = nullptr;
  if (IsNarrow)
    Anchor = B.CreateZExt(
        read(B, B.getInt32Ty(), take(B, cursorOf(F), sizeof(uint32_t)), 0),
        B.getInt64Ty(), "anchor");
  for (const auto &[Block, Frame] : Layout) {
    B.SetInsertPoint(Block->isEntryBlock() ? First
                                           : &*Block->getFirstInsertionPt());
    Value *Start = take(B, cursorOf(F), Frame.Bytes);
    if (Frame.Bytes > 1)
      emitPrefetch(B, Start, PrefetchDistance);
    for (Slot S : Frame.Slots) {
      Type *Ty = S.Load->getType();
      B.SetInsertPoint(S.Load);
      Value *Copy = read(B, S.IsNarrow ? B.getInt16Ty() : Ty, Start, S.Offset);
      if (S.IsNarrow)
        Copy = widen(B, *S.Load, Anchor, Copy);
      S.Load->replaceAllUsesWith(Copy);
    }
  }
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (I.hasMetadata(PackedTag))
      replaceByPoison(I);
}

/// \p Map leads from the reader to \p F. The anchor is the first index.
static void writeToTape(Function &F, const Frames &Layout, bool IsNarrow,
                        ValueToValueMapTy &Map) {
  SmallPtrSet<Instruction *, 32> Before;
  for (Instruction &I : instructions(F))
    Before.insert(&I);
  IRBuilder<> B(&F.getEntryBlock().front());
  Value *Limit =
      B.CreateLoad(B.getPtrTy(),
                   B.CreateConstGEP1_64(B.getPtrTy(), cursorOf(F), 1), "limit");
  auto Reserve = [&](uint64_t Bytes) {
    Value *Start = take(B, cursorOf(F), Bytes);
    createMarker(
        B, Marker::ExitIf,
        B.CreateICmpUGT(B.CreatePtrAdd(Start, B.getInt64(Bytes)), Limit));
    return Start;
  };
  Value *Head = IsNarrow ? Reserve(sizeof(uint32_t)) : nullptr;
  Value *Anchor = emitVariable(B, B.getInt64Ty(), "anchor");
  B.CreateStore(Constant::getAllOnesValue(B.getInt64Ty()), Anchor);

  auto Narrow = [&](Value *Index) {
    Index = B.CreateZExt(Index, B.getInt64Ty());
    Value *Old = B.CreateLoad(B.getInt64Ty(), Anchor);
    Value *From = B.CreateSelect(B.CreateIsNeg(Old), Index, Old);
    B.CreateStore(From, Anchor);
    Value *Distance = B.CreateSub(Index, From);
    Value *Offset = B.CreateTrunc(Distance, B.getInt16Ty());
    createMarker(B, Marker::ExitIf,
                 B.CreateOr(B.CreateICmpUGT(Index, B.getInt64(INT32_MAX)),
                            B.CreateICmpNE(B.CreateSExt(Offset, B.getInt64Ty()),
                                           Distance)));
    return Offset;
  };
  for (const auto &[Block, Frame] : Layout) {
    B.SetInsertPoint(cast<BasicBlock>(Map[Block])->getTerminator());
    Value *Start = Reserve(Frame.Bytes);
    // The loop may load what it never uses, and that may be undefined.
    for (Slot S : Frame.Slots)
      B.CreateAlignedStore(
          S.IsNarrow ? Narrow(B.CreateFreeze(Map[S.Load])) : &*Map[S.Load],
          B.CreatePtrAdd(Start, B.getInt64(S.Offset)), Align(1));
  }
  for (BasicBlock &Block : F)
    if (Head && isa<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Block.getTerminator());
      B.CreateAlignedStore(
          B.CreateTrunc(B.CreateLoad(B.getInt64Ty(), Anchor), B.getInt32Ty()),
          Head, Align(1));
    }

  SmallVector<Instruction *> Added;
  for (Instruction &I : instructions(F)) {
    I.setMetadata(PackedTag, nullptr);
    if (!Before.contains(&I) || isPrefetch(I))
      Added.push_back(&I);
  }
  pruneToMarkers(F, Added);
}

TapeEntry spwave::makeTapeEntry(const Plan &P, unsigned Form) {
  TemporaryFunction Reader = makeLanes(P, Form);
  TemporaryFunction Writer(
      createFunction(*Reader, Reader->getFunctionType(), "spwave.writer"));
  ValueToValueMapTy Map;
  cloneBody(*Reader, *Writer, Map);
  eraseMarkers(*Reader, Marker::ExitIf);
  for (Instruction &I : make_early_inc_range(instructions(*Reader)))
    if (isPrefetch(I))
      I.eraseFromParent();
  Frames Layout = layOut(*Reader);
  writeToTape(*Writer, Layout, Form & SPWAVE_NARROW, Map);
  readFromTape(*Reader, Layout, Form & SPWAVE_NARROW);
  return {std::move(Reader), std::move(Writer)};
}
