//===- Executor.cpp - The function that each thread runs ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/Executor.h"

#include "transforms/Abi.h"
#include "transforms/Emit.h"
#include "transforms/Frame.h"
#include "transforms/Generated.h"
#include "transforms/Privatize.h"
#include "transforms/Record.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

/// The members of each spwave_scratch, in the order of ScratchCopy.
static constexpr std::array ScratchFields = {
    SPWAVE_FIELD(spwave_scratch, copy), SPWAVE_FIELD(spwave_scratch, original),
    SPWAVE_FIELD(spwave_scratch, bytes)};

/// Fetches what a row of about 32 elements will need a few rows from now.
static void prefetch(const Stream &S, ValueToValueMapTy &Map) {
  constexpr int64_t LineBytes = 64, MaxLines = 4, Distance = 1536;
  IRBuilder<> B(cast<BasicBlock>(Map[S.Site])->getTerminator());
  Value *Row = MapValue(S.Pointer, Map);
  if (S.Index)
    Row = B.CreatePtrAdd(
        Row, B.CreateMul(B.CreateSExt(MapValue(S.Index, Map), B.getInt64Ty()),
                         B.getInt64(S.Scale)));
  auto Lines = std::clamp<int64_t>(32 * S.Pitch / LineBytes, 1, MaxLines);
  for (int64_t Line = 0; Line < Lines; ++Line)
    emitPrefetch(B, Row,
                 (S.Descends ? -Distance : Distance) + Line * LineBytes);
}

/// The executor's iteration. It also takes the members of each scratch array
/// and then its record. Its only markers are ExitIf, where the run must be
/// undone.
static Kernel makeIteration(const Plan &P, const Record &Saved,
                            ArrayRef<Value *> Scratch) {
  auto Extra = map_to_vector(Scratch, [](Value *V) { return V->getType(); });
  Extra.push_back(PointerType::getUnqual(P.K.Body->getContext()));
  ValueToValueMapTy Map;
  Kernel K = cloneKernel(P.K, Map, Extra);
  Argument *Parameter = K.Body->getArg(P.K.Body->arg_size());
  for (const ArrayPlan &A : P.Arrays)
    if (A.Scratch) {
      privatize(A, A.Scratch->Clean, {Parameter, Parameter + 1, Parameter + 2},
                K, Map);
      Parameter += ScratchFields.size();
    }
  for (const Stream &S : P.Streams)
    prefetch(S, Map);
  Saved.save(Map, Parameter);

  // The survey has shown that the other exits are not taken.
  for (Marker *Exit : findMarkers(*P.K.Body, Marker::ExitIf))
    if (!P.isComputedExit(*Exit))
      cast<Instruction>(Map[Exit])->eraseFromParent();
  for (Marker::Kind Kind : {Marker::State, Marker::Next, Marker::Check})
    eraseMarkers(*K.Body, Kind);
  for (Instruction &I : instructions(*K.Body)) {
    for (StringRef Tag : {FixedTag, PromotedTag, SpeculativeTag})
      I.setMetadata(Tag, nullptr);
    if (IRBuilder<> B(&I);
        P.MayAbandon && I.isIntDivRem() && !isSafeToSpeculativelyExecute(&I))
      createMarker(B, Marker::ExitIf, emitTrapTest(B, I));
  }
  return K;
}

/// Lets a debugger show the loop's body as its own function, inlined into \p F.
static DebugLoc describe(Function &F, Function &Parent,
                         const DebugLoc &Location) {
  DISubprogram *Source = Parent.getSubprogram();
  if (!Source || !Source->getUnit())
    return {};
  DIFile *File = Location ? Location->getFile() : Source->getFile();
  unsigned Line = Location ? Location.getLine() : Source->getLine();
  DIBuilder Info(*F.getParent(), /*AllowUnresolved=*/false, Source->getUnit());
  DISubprogram *Own = Info.createFunction(
      File, F.getName(), "", File, Line,
      Info.createSubroutineType(Info.getOrCreateTypeArray({})), Line,
      DINode::FlagArtificial,
      DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit |
          DISubprogram::SPFlagOptimized);
  Info.finalizeSubprogram(Own);
  F.setSubprogram(Own);
  return DILocation::get(F.getContext(), Line, 0, Own);
}

static SmallVector<Value *> loadScratch(IRBuilderBase &B, const Plan &P,
                                        Value *Worker) {
  size_t Count = count_if(
      P.Arrays, [](const ArrayPlan &A) { return A.Scratch.has_value(); });
  Value *Table = Count ? SPWAVE_CALL(B, spwave_get_scratch, Worker) : nullptr;
  SmallVector<Value *> Members;
  for (size_t Index = 0; Index < Count; ++Index)
    for (const Field &Member : ScratchFields)
      Members.push_back(Member.load(
          B, elementOf<spwave_scratch>(B, Table, B.getInt64(Index))));
  return Members;
}

///     if (!(worker = spwave_join(call, *thread))) return;
///     while ((task = spwave_next_task(worker)))
///       for (next = task->begin; next != task->end; next++) {
///         iteration(*next);       // may go to "abandon"
///         if (errno) spwave_note_errno(worker, *next);
///       }
Function *spwave::emitExecutor(Function &Parent, const Plan &P,
                               const DebugLoc &Location) {
  using Microtask = void (*)(int32_t *, int32_t *, spwave_call *);
  IRBuilder<> B(beginFunction(Parent, "executor",
                              Signature<Microtask>::get(Parent.getContext()),
                              {"global.thread", "thread", "call"}));
  Function &F = *B.GetInsertBlock()->getParent();
  for (Attribute::AttrKind Kind :
       {Attribute::SanitizeAddress, Attribute::SanitizeHWAddress})
    if (Parent.hasFnAttribute(Kind))
      F.addFnAttr(Kind);
  B.SetCurrentDebugLocation(describe(F, Parent, Location));
  BasicBlock *Done =
      ReturnInst::Create(F.getContext(),
                         BasicBlock::Create(F.getContext(), "done", &F))
          ->getParent();

  Value *Worker = SPWAVE_CALL(B, spwave_join, F.getArg(2),
                              B.CreateLoad(B.getInt32Ty(), F.getArg(1)));
  emitEscape(B, B.CreateIsNull(Worker), Done);
  Frame Call(P, B, F.getArg(2));
  Record Saved(P);
  Value *Records = SPWAVE_FIELD(spwave_call, records).load(B, F.getArg(2));
  SmallVector<Value *> Scratch = loadScratch(B, P, Worker);
  Value *Errno =
      P.SetsErrno ? emitCall<int *(*)()>(B, "__errno_location", {}) : nullptr;

  BasicBlock *NextTask = emitLabel(B, "task");
  Value *Task = SPWAVE_CALL(B, spwave_next_task, Worker);
  emitEscape(B, B.CreateIsNull(Task), Done);
  Value *Order = SPWAVE_FIELD(spwave_task, begin).load(B, Task);
  Value *Size = B.CreatePtrDiff(
      B.getInt32Ty(), SPWAVE_FIELD(spwave_task, end).load(B, Task), Order);
  emitLoop(B, B.getInt64(0), Size, "position", [&](Value *Position) {
    Value *Iteration = B.CreateZExt(
        B.CreateLoad(B.getInt32Ty(), elementOf<uint32_t>(B, Order, Position)),
        B.getInt64Ty(), "iteration");
    SmallVector<Value *> Arguments = Call.arguments(B, Iteration);
    append_range(Arguments, Scratch);
    Arguments.push_back(Saved.address(B, Records, Iteration));
    emitInline(B, *makeIteration(P, Saved, Scratch).Body, Arguments);
    if (Errno)
      emitRarely(B,
                 B.CreateIsNotNull(
                     B.CreateLoad(B.getInt32Ty(), Errno, /*isVolatile=*/true)),
                 [&] { SPWAVE_CALL(B, spwave_note_errno, Worker, Iteration); });
  });
  B.CreateBr(NextTask);
  B.GetInsertPoint()->eraseFromParent();

  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "abandon", &F));
  SPWAVE_CALL(B, spwave_abandon, Worker);
  B.CreateBr(Done);
  lowerMarkers(F, Marker::ExitIf, [&](IRBuilderBase &At, Marker &Exit) {
    emitEscape(At, Exit.value(0), B.GetInsertBlock());
  });
  if (!F.getSubprogram())
    stripDebugInfo(F);
  simplify(F);
  return &F;
}
