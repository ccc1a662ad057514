//===- ReplaySplit.cpp - Splits a replay off a kernel ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/dataflow/Replay.h"
#include "analysis/kernel/Summary.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"
#include "transforms/rewrite/Rewrites.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace spwave;

/// Copies \p K, with inputs for a log and for \p Images.
static Kernel withSuppliedInputs(const Kernel &K, unsigned Images,
                                 ValueToValueMapTy &Map) {
  unsigned Count = 1 + Images;
  SmallVector<Type *> Parameters(K.Body->getFunctionType()->params());
  Parameters.insert(Parameters.begin() + K.NumInputs, Count,
                    PointerType::getUnqual(K.Body->getContext()));
  Function *Body = createFunction(
      *K.Body, FunctionType::get(K.Body->getReturnType(), Parameters, false),
      K.Body->getName());
  for (Argument &Arg : drop_begin(K.Body->args(), K.NumInputs))
    Map[&Arg] = Body->getArg(Arg.getArgNo() + Count);
  cloneBody(*K.Body, *Body, Map);
  Kernel Copy = {
      TemporaryFunction(Body), K.NumInputs + Count, K.Starts, K.Names,
      K.NumPromoted,           K.Reductions};
  Copy.Names.insert(Copy.Names.begin() + K.NumInputs, Count, "");
  Copy.Detours = K.Detours;
  Copy.NumSupplied = Count;
  return Copy;
}

namespace {
class ReplaySplit {
public:
  ReplaySplit(Kernel &K, ArrayRef<Access> Accesses, ArrayRef<Value *> Arrays)
      : K(K), Accesses(Accesses), Arrays(Arrays), Flow(*K.Body),
        Carried(classifyCarried(K, Flow)),
        Dataflow(K, Accesses, Carried, Flow, Arrays),
        Part(findReplayedPart(K, Accesses, Arrays, Dataflow, Flow)) {}

  bool run();

private:
  bool isReplayable() const;
  void makeReplay();
  Value *inImage(Value *Pointer, Value *Image,
                 DenseMap<Value *, Value *> &Moved);
  void readLog(Value *Log);

  Kernel &K;
  ArrayRef<Access> Accesses;
  ArrayRef<Value *> Arrays;
  ControlFlow Flow;
  CarriedScalars Carried;
  IndexDataflow Dataflow;
  ReplayedPart Part;
};
} // namespace

/// Whether \p Pointer comes from a carried value, which no image has.
static bool isCarried(Value *Pointer, const Kernel &K) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return any_of(Objects, [&](const Value *V) {
    return !K.isInput(V) && !isa<Constant>(V);
  });
}

bool ReplaySplit::isReplayable() const {
  return none_of(instructions(*K.Body), isSummarised) &&
         none_of(Carried.Recurrences,
                 [&](unsigned Index) {
                   return Dataflow.isUnavailable(
                       K.marker(Marker::Next).value(Index));
                 }) &&
         none_of(Part.Settled, [&](Instruction *Load) {
           return isCarried(Load->getOperand(0), K);
         });
}

void ReplaySplit::makeReplay() {
  ValueToValueMapTy Map;
  Kernel Replay = cloneKernel(K, Map);
  auto CopyOf = [&](Value *V) { return cast<Instruction>(Map[V]); };
  for (Instruction *Original : Part.Logged) {
    IRBuilder<> B(&**CopyOf(Original)->getInsertionPointAfterDef());
    SmallVector<Value *, 2> Values = {CopyOf(Original)};
    if (Original->getType()->isPointerTy())
      Values.push_back(MapValue(K.baseOf(Original), Map));
    createMarker(B, Marker::Log, Values);
  }
  for (auto [Number, Array] : enumerate(K.Replayed))
    for (const Access &A : Accesses) {
      if (A.Base != Array.Base)
        continue;
      IRBuilder<> B(CopyOf(A.At));
      Value *Pointer = MapValue(A.Pointer, Map);
      if (A.Writes)
        createMarker(B, Marker::Store, {Pointer, CopyOf(A.At)->getOperand(0)},
                     Number);
      else
        CopyOf(A.At)->setMetadata(
            ReplayedTag, MDNode::get(B.getContext(), ConstantAsMetadata::get(
                                                         B.getInt32(Number))));
      if (Part.Settled.contains(A.At))
        createMarker(B, Marker::Touch,
                     {Pointer, B.CreatePtrAdd(Pointer, A.Bytes), B.getInt64(0),
                      B.getInt64(0)},
                     Number);
    }
  for (unsigned Index : Carried.Serial)
    Replay.marker(Marker::Next).dropValue(Index);
  SmallVector<Instruction *> Loops = map_to_vector(Part.InReplay, CopyOf);
  dropUnavailable(*K.Body, Map,
                  [&](const Value *V) { return Dataflow.isUnavailable(V); });
  eraseMarkers(*Replay.Body, Marker::Check);
  pruneToMarkers(*Replay.Body, Loops);
  K.Replay = std::move(Replay.Body);
}

/// Repeats the computation of \p Pointer, with \p Image in place of its base.
Value *ReplaySplit::inImage(Value *Pointer, Value *Image,
                            DenseMap<Value *, Value *> &Moved) {
  if (auto *Offset = dyn_cast<ConstantExpr>(Pointer)) {
    Instruction *Own = Offset->getAsInstruction();
    Own->setOperand(0, inImage(Own->getOperand(0), Image, Moved));
    return IRBuilder<>(K.Body->getEntryBlock().getTerminator()).Insert(Own);
  }
  auto *I = dyn_cast<Instruction>(Pointer);
  if (!I)
    return isa<PoisonValue>(Pointer) ? Pointer : Image;
  if (Value *Known = Moved.lookup(I))
    return Known;
  Instruction *Copy = IRBuilder<>(I).Insert(I->clone());
  Moved[I] = Copy;
  for (Use &Operand : Copy->operands())
    if (Operand->getType()->isPointerTy())
      Operand = inImage(Operand, Image, Moved);
  return Copy;
}

/// Each block takes its values in the order in which the replay has logged
/// them.
void ReplaySplit::readLog(Value *Log) {
  IRBuilder<> B(K.Body->getEntryBlock().getTerminator());
  AllocaInst *Next = emitVariable(B, B.getPtrTy(), "log");
  Value *Start = B.CreateLoad(
      B.getInt64Ty(), B.CreateInBoundsGEP(B.getInt64Ty(), Log, K.iteration()));
  B.CreateStore(B.CreatePtrAdd(Log, Start), Next);
  SmallVector<std::pair<Instruction *, Value *>> Read;
  for (Instruction *I : Part.Logged) {
    B.SetInsertPoint(*I->getInsertionPointAfterDef());
    bool IsPointer = I->getType()->isPointerTy();
    Type *Ty = IsPointer ? B.getInt64Ty() : I->getType();
    Value *Entry = B.CreateLoad(B.getPtrTy(), Next);
    B.CreateStore(
        B.CreateInBoundsPtrAdd(
            Entry, B.getInt64(I->getDataLayout().getTypeStoreSize(Ty))),
        Next);
    Value *Logged = B.CreateAlignedLoad(Ty, Entry, Align(1), "logged");
    Read.emplace_back(I,
                      IsPointer ? B.CreatePtrAdd(K.baseOf(I), Logged) : Logged);
  }
  for (auto [Old, New] : Read)
    Old->replaceAllUsesWith(New);
  PromoteMemToReg(Next, Flow.Dominators);
}

bool ReplaySplit::run() {
  if (!isReplayable())
    return false;
  for (Value *Base : Arrays) {
    auto IsSettled = [&](const Access &A) {
      return A.Base == Base && Part.Settled.contains(A.At);
    };
    const Access &First = *std::ranges::find(Accesses, Base, &Access::Base);
    K.Replayed.push_back(
        {Base,
         static_cast<unsigned>(cast<ConstantInt>(First.Bytes)->getZExtValue()),
         any_of(Accesses, IsSettled)});
  }
  makeReplay();
  Argument *Log = K.Body->getArg(K.NumInputs - K.NumSupplied);
  readLog(Log);
  for (auto [Number, Base] : enumerate(Arrays)) {
    DenseMap<Value *, Value *> Moved;
    for (const Access &A : Accesses)
      if (A.Base == Base && Part.Settled.contains(A.At)) {
        A.At->setOperand(0,
                         inImage(A.At->getOperand(0), Log + 1 + Number, Moved));
        A.At->dropUnknownNonDebugMetadata();
      }
  }
  pruneToMarkers(*K.Body, Part.InExecutor);
  // To keep its place in the log, the executor may need yet more branches.
  return none_of(accessesIn(*K.Body), [&](const Access &A) {
    return is_contained(Arrays, K.baseOf(A.Pointer));
  });
}

std::optional<Kernel> spwave::splitOffReplay(const Kernel &K,
                                             ArrayRef<Value *> Arrays) {
  ValueToValueMapTy Map;
  Kernel Copy = withSuppliedInputs(K, Arrays.size(), Map);
  ControlFlow Flow(*Copy.Body);
  for (Loop *L : Flow.Loops)
    formLCSSARecursively(*L, Flow.Dominators, &Flow.Loops, nullptr);
  SmallVector<Access> Accesses = cantFail(collectAccesses(Copy));
  auto Bases =
      map_to_vector(Arrays, [&](Value *Base) { return MapValue(Base, Map); });
  if (!ReplaySplit(Copy, Accesses, Bases).run())
    return std::nullopt;
  return Copy;
}
