//===- TaskLoop.cpp - What all executors start with -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/executor/TaskLoop.h"
#include "transforms/executor/Iteration.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"

using namespace llvm;
using namespace spwave;

static Function &beginExecutor(IRBuilderBase &B, Function &Parent,
                               StringRef Role, const DebugLoc &Location) {
  using Pointer = decltype(spwave_executor::run);
  B.SetInsertPoint(beginFunction(Parent, Role,
                                 Signature<Pointer>::get(Parent.getContext()),
                                 {"call", "worker"}));
  adoptBody(B, Parent, Location);
  Function &F = *B.GetInsertBlock()->getParent();
  // Its speed then does not depend on where the linker puts it.
  F.setAlignment(Align(64));
  return F;
}

ExecutorStart::ExecutorStart(IRBuilderBase &B, Function &Parent, const Plan &P,
                             StringRef Role, const DebugLoc &Location)
    : F(beginExecutor(B, Parent, Role, Location)), Call(F.getArg(0)),
      Worker(F.getArg(1)), Inputs(P, B, Call),
      Records(SPWAVE_FIELD(spwave_call, records).load(B, Call)),
      Errno(emitErrnoAddress(B, P)) {}

void spwave::emitTaskLoop(IRBuilderBase &B, Value *Worker,
                          function_ref<void(Value *)> Body) {
  BasicBlock *Done = BasicBlock::Create(B.getContext(), "done",
                                        B.GetInsertBlock()->getParent());
  ReturnInst::Create(B.getContext(), Done);
  BasicBlock *NextTask = emitLabel(B, "task");
  Value *Task = SPWAVE_CALL(B, spwave_next_task, Worker);
  emitEscape(B, B.CreateIsNull(Task), Done);
  Body(Task);
  B.CreateBr(NextTask);
  B.GetInsertPoint()->eraseFromParent();
}

void spwave::emitTask(IRBuilderBase &B, Value *Task, const Twine &Name,
                      function_ref<void(Value *)> Body) {
  Value *Order = SPWAVE_FIELD(spwave_task, begin).load(B, Task);
  Value *Size = B.CreatePtrDiff(
      B.getInt32Ty(), SPWAVE_FIELD(spwave_task, end).load(B, Task), Order);
  emitLoop(B, B.getInt64(0), Size, "position", [&](Value *Position) {
    Body(B.CreateZExt(
        B.CreateLoad(B.getInt32Ty(), elementOf<uint32_t>(B, Order, Position)),
        B.getInt64Ty(), Name));
  });
}
