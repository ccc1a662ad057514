//===- LoopHints.cpp - What the pragmas of a loop ask for -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/fp/LoopHints.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace spwave;

/// The highest value of the hint \p Name, or zero. One that has no value counts
/// as one. Hints for the outcome of another transformation are nested in its.
static uint64_t hint(const MDNode *LoopID, StringRef Name) {
  SmallSetVector<const MDNode *, 8> Nodes;
  if (LoopID)
    Nodes.insert(LoopID);
  uint64_t Highest = 0;
  for (size_t Done = 0; Done < Nodes.size(); ++Done) {
    ArrayRef<MDOperand> Parts = Nodes[Done]->operands();
    if (!Parts.empty() && Parts.front().equalsStr(Name)) {
      auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(Parts.back());
      Highest = std::max(Highest, Value ? Value->getZExtValue() : 1);
    }
    for (const MDOperand &Part : Parts)
      if (auto *Inner = dyn_cast_or_null<MDTuple>(Part))
        Nodes.insert(Inner);
  }
  return Highest;
}

bool spwave::allowsReordering(const MDNode *LoopID) {
  return hint(LoopID, "llvm.loop.vectorize.enable") ||
         hint(LoopID, "llvm.loop.vectorize.width") > 1;
}

bool spwave::asksForUnrolling(const Loop &L) {
  return any_of(std::array{"llvm.loop.unroll.enable", "llvm.loop.unroll.full",
                           "llvm.loop.unroll.count"},
                [&](StringRef Name) { return hint(L.getLoopID(), Name); });
}

bool spwave::forbidsCopies(const Loop &L) {
  return (hasUnrollTransformation(&L) & TM_Disable) &&
         hint(L.getLoopID(), "llvm.loop.vectorize.width") == 1 &&
         hint(L.getLoopID(), "llvm.loop.interleave.count") <= 1;
}
