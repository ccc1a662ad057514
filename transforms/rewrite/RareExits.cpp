//===- RareExits.cpp - Exits in place of rare paths -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/ir/Generated.h"
#include "transforms/rewrite/Rewrites.h"

#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace spwave;

/// A way out of an inner loop must stay, or the loop might have none left.
static bool leavesLoop(BasicBlock &Block, const LoopInfo &Loops) {
  const Loop *Around = Loops.getLoopFor(&Block);
  return Around && Around->isLoopExiting(&Block);
}

void spwave::cutRarePaths(Kernel &K, ArrayRef<RareCondition> Conditions) {
  SmallVector<std::pair<WeakVH, bool>> Tests;
  for (auto [Test, Outcome] : Conditions)
    Tests.emplace_back(Test, Outcome);
  for (auto &[Handle, Outcome] : Tests) {
    auto *Test = cast_if_present<Instruction>(Handle);
    if (!Test)
      continue;
    // LLVM may have moved the comparison ahead of the tests that make it safe.
    IRBuilder<> B(Test);
    Value *Copy = B.CreateFreeze(B.Insert(Test->clone()));
    createMarker(B, Marker::ExitIf, Outcome ? Copy : B.CreateNot(Copy));
    replaceAndRecursivelySimplify(Test, B.getInt1(!Outcome));
  }
  ControlFlow Flow(*K.Body);
  for (BasicBlock &Block : *K.Body)
    if (!leavesLoop(Block, Flow.Loops))
      ConstantFoldTerminator(&Block);
  EliminateUnreachableBlocks(*K.Body);
}
