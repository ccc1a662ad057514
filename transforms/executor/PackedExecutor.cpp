//===- PackedExecutor.cpp - The executor that reads a tape ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/executor/Executor.h"
#include "transforms/executor/Iteration.h"
#include "transforms/executor/TapeEntry.h"
#include "transforms/executor/TaskLoop.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"
#include "transforms/lowering/Frame.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace spwave;

static Value *loadWord(IRBuilderBase &B, Value *Entry, Value *Lane) {
  return B.CreateZExt(B.CreateAlignedLoad(B.getInt32Ty(),
                                          elementOf<uint32_t>(B, Entry, Lane),
                                          Align(1)),
                      B.getInt64Ty());
}

static Value *withoutForm(IRBuilderBase &B, Value *Word) {
  return B.CreateAnd(Word, (1U << SPWAVE_FORM_SHIFT) - 1);
}

static Value *loadIteration(IRBuilderBase &B, Value *Entry, unsigned Lane) {
  Value *Word = loadWord(B, Entry, B.getInt64(Lane));
  return Lane ? Word : withoutForm(B, Word);
}

/// Each lane walks the vectors at a place of its own, and those are more
/// streams than a processor follows. A cache line lasts for several iterations,
/// so the lanes can take turns to prefetch.
static void prefetchVectors(IRBuilderBase &B, const Plan &P,
                            const Frame &Inputs, Value *Entry) {
  constexpr int64_t IterationsAhead = 16;
  ValueToValueMapTy Map;
  Kernel Copy = cloneKernel(P.K, Map);
  SmallVector<Instruction *> Prefetches;
  for (auto [Access, Stride] : P.packing()->Vectors) {
    IRBuilder<> At(cast<Instruction>(Map[Access]));
    emitPrefetch(At, getLoadStorePointerOperand(Map[Access]),
                 IterationsAhead * Stride);
    Prefetches.push_back(At.GetInsertPoint()->getPrevNode());
  }
  for (Instruction &I : make_early_inc_range(instructions(*Copy.Body)))
    if (isa<Marker>(I))
      I.eraseFromParent();
  pruneToMarkers(*Copy.Body, Prefetches);
  Value *Lane =
      B.CreateURem(loadIteration(B, Entry, 0), B.getInt64(SPWAVE_LANES));
  emitInline(B, *Copy.Body,
             Inputs.arguments(B, withoutForm(B, loadWord(B, Entry, Lane))));
}

/// Inserts the reader or the writer of the entry at \p Entry.
static void emitEntry(IRBuilderBase &B, Function &Code, unsigned Form,
                      const Frame &Inputs, Value *Records, Value *Entry,
                      Value *Cursor) {
  SmallVector<Value *> Arguments;
  for (unsigned Lane = 0; Lane < lanesOf(Form); ++Lane) {
    Value *Iteration = loadIteration(B, Entry, Lane);
    append_range(Arguments, Inputs.arguments(B, Iteration));
    Arguments.append({Inputs.record(B, Records, Iteration), Cursor});
  }
  B.CreateStore(elementOf<uint32_t>(B, Entry, B.getInt64(lanesOf(Form))),
                Cursor);
  emitInline(B, Code, Arguments);
}

static Function *emitPacker(Function &Parent, const Plan &P, unsigned Form,
                            Function &Writer) {
  using Pointer = std::remove_extent_t<decltype(spwave_packing::pack)>;
  Instruction *Return = beginInspector(
      Parent, "pack", Signature<Pointer>::get(Parent.getContext()),
      {"call", "entry", "limit"});
  Function &F = *Return->getFunction();
  IRBuilder<> B(Return);
  Value *Cursor = emitVariable(B, ArrayType::get(B.getPtrTy(), 2), "cursor");
  B.CreateStore(F.getArg(2), B.CreateConstGEP1_64(B.getPtrTy(), Cursor, 1));
  stripDebugInfo(Writer);
  emitEntry(B, Writer, Form, Frame(P, B, F.getArg(0)),
            PoisonValue::get(B.getPtrTy()), F.getArg(1), Cursor);
  Return->setOperand(0, B.CreateLoad(B.getPtrTy(), Cursor));

  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "unfit", &F));
  B.CreateRet(Constant::getNullValue(B.getPtrTy()));
  lowerExits(F, B.GetInsertBlock());
  tidy(F);
  keepScalar(F);
  return &F;
}

///     for each segment in each task
///       for (entry = segment.low; entry != segment.high; entry = its end)
///         switch (form of entry) { case ...: its iterations; }
PackedExecutor spwave::emitPackedExecutor(Function &Parent, const Plan &P,
                                          const DebugLoc &Location) {
  IRBuilder<> B(Parent.getContext());
  auto [F, Call, Worker, Inputs, Records, Errno] =
      ExecutorStart(B, Parent, P, "packed", Location);
  PackedExecutor Result = {&F};
  Value *Segments = SPWAVE_FIELD(spwave_call, segments).load(B, Call);
  Value *Cursor = emitVariable(B, B.getPtrTy(), "cursor");

  auto EmitSegment = [&](Value *Number) {
    Value *Segment = elementOf<spwave_range>(B, Segments, Number);
    auto Bound = [&](Field End) {
      return B.CreateLoad(B.getPtrTy(), End.address(B, Segment), End.Name);
    };
    B.CreateStore(Bound(SPWAVE_FIELD(spwave_range, low)), Cursor);
    Value *End = Bound(SPWAVE_FIELD(spwave_range, high));

    BasicBlock *NextEntry = emitLabel(B, "entry");
    Value *Entry = B.CreateLoad(B.getPtrTy(), Cursor, "entry");
    Value *Found =
        B.CreateLShr(loadWord(B, Entry, B.getInt64(0)), SPWAVE_FORM_SHIFT);
    BasicBlock *Done = emitLabel(B, "entry.end");
    DebugLoc Where = B.getCurrentDebugLocation();
    auto *Forms = SwitchInst::Create(Found, Done, SPWAVE_NUM_FORMS);
    ReplaceInstWithInst(NextEntry->getTerminator(), Forms);
    for (unsigned Form : seq<unsigned>(SPWAVE_NUM_FORMS)) {
      if (!hasForm(P, Form))
        continue;
      TapeEntry Code = makeTapeEntry(P, Form);
      Result.Packers[Form] = emitPacker(Parent, P, Form, *Code.Writer);
      auto *Case = BasicBlock::Create(F.getContext(), "form", &F, Done);
      Forms->addCase(B.getInt64(Form), Case);
      IRBuilderBase::InsertPointGuard Afterwards(B);
      B.SetInsertPoint(Case, BranchInst::Create(Done, Case)->getIterator());
      B.SetCurrentDebugLocation(Where);
      if (Form & SPWAVE_IN_LANES && !P.packing()->Vectors.empty())
        prefetchVectors(B, P, Inputs, Entry);
      emitEntry(B, *Code.Reader, Form, Inputs, Records, Entry, Cursor);
      emitErrnoCheck(B, Errno, Worker, loadIteration(B, Entry, 0));
    }
    emitRepeat(B, B.CreateICmpNE(B.CreateLoad(B.getPtrTy(), Cursor), End),
               NextEntry);
  };
  emitTaskLoop(B, Worker,
               [&](Value *Task) { emitTask(B, Task, "segment", EmitSegment); });
  simplify(F);
  // Rows are short, and each remainder loop is one more branch to mispredict.
  keepRolled(F);
  return Result;
}
