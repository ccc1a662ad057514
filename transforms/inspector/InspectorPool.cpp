//===- InspectorPool.cpp - Keeps one of each inspector --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/inspector/InspectorPool.h"

#include "llvm/IR/StructuralHash.h"

using namespace llvm;
using namespace spwave;

Function *InspectorPool::intern(Function *New) {
  uint64_t Hash = StructuralHash(*New);
  for (Function *Old : make_second_range(make_range(ByHash.equal_range(Hash))))
    if (FunctionComparator(Old, New, &Globals).compare() == 0) {
      New->eraseFromParent();
      return Old;
    }
  ByHash.emplace(Hash, New);
  return New;
}
