//===- Frame.cpp - What generated functions know of a call ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/lowering/Frame.h"

#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/lowering/Record.h"

using namespace llvm;
using namespace spwave;

StructType *spwave::environmentType(const Kernel &K) {
  SmallVector<Type *> Members(
      K.Body->getFunctionType()->params().take_front(K.NumInputs));
  for (Value *V : drop_end(K.marker(Marker::State).values(), 3 * K.NumPromoted))
    Members.push_back(V->getType());
  append_range(Members,
               K.Body->getFunctionType()->params().take_back(K.numCarried()));
  return StructType::get(K.Body->getContext(), Members);
}

Frame::Frame(const Plan &P, IRBuilderBase &B, Value *Call)
    : P(P), Environment(SPWAVE_FIELD(spwave_call, env).load(B, Call)),
      Trips(SPWAVE_FIELD(spwave_call, trips).load(B, Call)),
      Recurrences(SPWAVE_FIELD(spwave_call, recurrences).load(B, Call)),
      RecordBytes(B.getInt64(
          P.K.Body->getDataLayout().getTypeAllocSize(Record(P).type()))) {
  if (P.Carried.Logged)
    RecordBytes = SPWAVE_FIELD(spwave_call, log_bytes).load(B, Call);
  StructType *Layout = environmentType(P.K);
  for (unsigned Index = 0; Index < P.K.NumInputs - P.K.NumSupplied; ++Index)
    Inputs.push_back(B.CreateLoad(Layout->getElementType(Index),
                                  B.CreateStructGEP(Layout, Environment, Index),
                                  P.K.Names[Index]));
  for (unsigned Index = 0; Index < P.K.NumSupplied; ++Index) {
    Value *Table = SPWAVE_FIELD(spwave_call, supplied).load(B, Call);
    Inputs.push_back(B.CreateLoad(
        B.getPtrTy(), elementOf<const char *>(B, Table, B.getInt64(Index))));
  }
}

void Frame::rebase(IRBuilderBase &B, Value *Call, ArrayRef<Value *> Bases) {
  Value *Table = SPWAVE_FIELD(spwave_call, bases).load(B, Call);
  for (auto [Index, Base] : enumerate(Bases))
    if (auto *Input = dyn_cast<Argument>(Base);
        Input && Input->getType()->isPointerTy()) {
      Value *Moved = B.CreateLoad(
          B.getPtrTy(), elementOf<uintptr_t>(B, Table, B.getInt64(Index)));
      Moved->takeName(std::exchange(Inputs[Input->getArgNo()], Moved));
    }
}

// A cell holds a recurrence's distance from its start, so the table serves
// wherever the arrays lie.
Value *Frame::cell(IRBuilderBase &B, Value *Iteration, size_t Column) const {
  Type *Row = ArrayType::get(B.getInt64Ty(), P.Carried.Recurrences.size());
  return B.CreateInBoundsGEP(Row, Recurrences, {Iteration, B.getInt64(Column)});
}

SmallVector<Value *> Frame::arguments(IRBuilderBase &B,
                                      Value *Iteration) const {
  SmallVector<Value *> Arguments = Inputs;
  Arguments.push_back(Iteration);
  for (unsigned Start : P.K.Starts)
    Arguments.push_back(PoisonValue::get(Inputs[Start]->getType()));
  for (auto [Column, Index] : enumerate(P.Carried.Recurrences)) {
    Value *Start = Inputs[P.K.Starts[Index]];
    Value *Distance = B.CreateLoad(B.getInt64Ty(), cell(B, Iteration, Column));
    Arguments[P.K.carried(Index)->getArgNo()] =
        Start->getType()->isPointerTy()
            ? B.CreatePtrAdd(Start, Distance)
            : B.CreateAdd(Start, B.CreateTrunc(Distance, Start->getType()));
  }
  return Arguments;
}

Value *Frame::base(Value *Base) const {
  auto *Input = dyn_cast<Argument>(Base);
  return Input ? Inputs[Input->getArgNo()] : Base;
}

Value *Frame::record(IRBuilderBase &B, Value *Records, Value *Index) const {
  return B.CreateInBoundsPtrAdd(Records, B.CreateNUWMul(Index, RecordBytes),
                                "record");
}

Value *Frame::folded(IRBuilderBase &B, unsigned Index) const {
  StructType *Layout = environmentType(P.K);
  return B.CreateStructGEP(Layout, Environment,
                           Layout->getNumElements() - P.K.numCarried() + Index);
}

void Frame::tabulate(IRBuilderBase &B, Value *Iteration,
                     const Marker &Next) const {
  auto Widen = [&](Value *V) {
    return V->getType()->isPointerTy() ? B.CreatePtrToInt(V, B.getInt64Ty())
                                       : B.CreateZExt(V, B.getInt64Ty());
  };
  for (auto [Column, Index] : enumerate(P.Carried.Recurrences)) {
    Value *Start = Widen(Inputs[P.K.Starts[Index]]);
    Value *Distance = B.CreateSub(Widen(Next.value(Index)), Start);
    B.CreateStore(Distance,
                  cell(B, B.CreateAdd(Iteration, B.getInt64(1)), Column));
  }
}

void Frame::storeState(IRBuilderBase &B, const Marker &State) const {
  StructType *Layout = environmentType(P.K);
  unsigned Index = 0;
  for (; P.K.NumInputs + Index + P.K.numCarried() < Layout->getNumElements();
       ++Index)
    B.CreateStore(State.value(Index), B.CreateStructGEP(Layout, Environment,
                                                        P.K.NumInputs + Index));

  // A scalar that the loop has not changed may not be its to write.
  auto Bits = [&](Value *V) {
    uint64_t Size = State.getDataLayout().getTypeSizeInBits(V->getType());
    return B.CreateFreeze(B.CreateBitOrPointerCast(V, B.getIntNTy(Size)));
  };
  for (unsigned Done = 0; Done < P.K.NumPromoted; ++Done, Index += 3) {
    Value *Current = State.value(Index + 2),
          *First = Bits(State.value(Index + 1));
    emitIf(B, B.CreateICmpNE(Bits(Current), First), [&] {
      B.CreateAlignedStore(Current, State.value(Index), Align(1));
    });
  }
}
