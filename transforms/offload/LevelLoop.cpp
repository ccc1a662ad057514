//===- LevelLoop.cpp - The loops of a device kernel -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/offload/LevelLoop.h"
#include "runtime/kernels.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"

using namespace llvm;
using namespace spwave;

///     for (level = first; level < end; ++level) {
///       if (!launch->gave_up)
///         for (i = thread; i < levels[level].count; i += threads)
///           item(launch, level, levels[level].first + i);
///       barrier();                          // which every thread reaches
///     }
void spwave::emitLevelLoop(IRBuilderBase &B, Function &Item,
                           const DeviceThread &Thread) {
  Function &F = *B.GetInsertBlock()->getParent();
  Value *Launch = F.getArg(0);
  Value *Levels = SPWAVE_FIELD(spwave_launch, levels).load(B, Launch);
  Value *Next = emitVariable(B, B.getInt64Ty(), "next");
  emitLoop(B, F.getArg(1), F.getArg(2), "level", [&](Value *Level) {
    Value *Entry = elementOf<spwave_level>(B, Levels, Level);
    Value *First = SPWAVE_FIELD(spwave_level, first).load(B, Entry);
    Value *Count = SPWAVE_FIELD(spwave_level, count).load(B, Entry);
    LoadInst *GaveUp = SPWAVE_FIELD(spwave_launch, gave_up).load(B, Launch);
    GaveUp->setVolatile(true);
    B.CreateStore(Thread.Number, Next);
    Value *HasWork = B.CreateAnd(B.CreateICmpULT(Thread.Number, Count),
                                 B.CreateIsNull(GaveUp));
    emitIf(B, HasWork, [&] {
      BasicBlock *Top = emitLabel(B, "item");
      Value *Own = B.CreateLoad(B.getInt64Ty(), Next);
      Value *Offset =
          Thread.IsReversed ? B.CreateAdd(Count, B.CreateNot(Own)) : Own;
      emitInline(B, Item, {Launch, Level, B.CreateAdd(First, Offset)});
      Value *Following = B.CreateAdd(Own, Thread.Count);
      B.CreateStore(Following, Next);
      emitRepeat(B, B.CreateICmpULT(Following, Count), Top);
    });
    Thread.Barrier();
  });
}
