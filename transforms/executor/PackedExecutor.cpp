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
#include "transforms/lowering/Frame.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm;
using namespace spwave;

static Value *loadWord(IRBuilderBase &B, Value *Entry, unsigned Lane) {
  return B.CreateZExt(
      B.CreateAlignedLoad(B.getInt32Ty(),
                          elementOf<uint32_t>(B, Entry, B.getInt64(Lane)),
                          Align(1)),
      B.getInt64Ty());
}

static Value *loadIteration(IRBuilderBase &B, Value *Entry, unsigned Lane) {
  Value *Word = loadWord(B, Entry, Lane);
  return Lane ? Word : B.CreateAnd(Word, (1U << SPWAVE_FORM_SHIFT) - 1);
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
  Function &F = beginExecutor(B, Parent, "packed", Location);
  PackedExecutor Result = {&F};
  Value *Call = F.getArg(0), *Worker = F.getArg(1);
  Frame Inputs(P, B, Call);
  Value *Records = SPWAVE_FIELD(spwave_call, records).load(B, Call);
  Value *Segments = SPWAVE_FIELD(spwave_call, segments).load(B, Call);
  Value *Errno = emitErrnoAddress(B, P);
  Value *Cursor = emitVariable(B, B.getPtrTy(), "cursor");

  emitTaskLoop(B, Worker, "segment", [&](Value *Number) {
    Value *Segment = elementOf<spwave_range>(B, Segments, Number);
    auto Bound = [&](Field End) {
      return B.CreateLoad(B.getPtrTy(), End.address(B, Segment), End.Name);
    };
    B.CreateStore(Bound(SPWAVE_FIELD(spwave_range, low)), Cursor);
    Value *End = Bound(SPWAVE_FIELD(spwave_range, high));

    BasicBlock *NextEntry = emitLabel(B, "entry");
    Value *Entry = B.CreateLoad(B.getPtrTy(), Cursor, "entry");
    Value *Found = B.CreateLShr(loadWord(B, Entry, 0), SPWAVE_FORM_SHIFT);
    for (unsigned Form = 0; Form < SPWAVE_NUM_FORMS; ++Form) {
      if (!hasForm(P, Form))
        continue;
      TapeEntry Code = makeTapeEntry(P, Form);
      Result.Packers[Form] = emitPacker(Parent, P, Form, *Code.Writer);
      emitIf(B, B.CreateICmpEQ(Found, B.getInt64(Form)), [&] {
        emitEntry(B, *Code.Reader, Form, Inputs, Records, Entry, Cursor);
        emitErrnoCheck(B, Errno, Worker, loadIteration(B, Entry, 0));
      });
    }
    emitRepeat(B, B.CreateICmpNE(B.CreateLoad(B.getPtrTy(), Cursor), End),
               NextEntry);
  });
  simplify(F);
  // Rows are short, and each remainder loop is one more branch to mispredict.
  keepRolled(F);
  return Result;
}
