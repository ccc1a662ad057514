//===- Cost.cpp - Rough costs of code -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Cost.h"
#include "analysis/kernel/Kernel.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include <map>

using namespace llvm;
using namespace spwave;

bool spwave::isLibraryCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && !isa<Marker>(static_cast<const Value *>(Call)) &&
         is_contained<Intrinsic::ID>({Intrinsic::not_intrinsic, Intrinsic::cos,
                                      Intrinsic::exp, Intrinsic::log,
                                      Intrinsic::pow, Intrinsic::sin},
                                     Call->getIntrinsicID());
}

uint64_t spwave::costOf(const Instruction &I) {
  constexpr uint64_t Division = 6, LibraryCall = 30;
  if (isLibraryCall(I))
    return LibraryCall;
  if (I.isIntDivRem() || I.getOpcode() == Instruction::FDiv)
    return Division;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->getIntrinsicID() == Intrinsic::sqrt
               ? Division
               : Call->getIntrinsicID() != Intrinsic::arithmetic_fence;
  return isa<LoadInst, StoreInst>(I) ||
         (isa<BinaryOperator>(I) && I.getType()->isFPOrFPVectorTy());
}

uint64_t spwave::costOfIteration(const Function &F, const LoopInfo &Loops) {
  constexpr unsigned BitsPerLoop = 4, MaxDepth = 3;
  uint64_t Total = 1;
  for (const Instruction &I : instructions(F))
    Total +=
        costOf(I) << BitsPerLoop *
                         std::min(Loops.getLoopDepth(I.getParent()), MaxDepth);
  return Total;
}

uint64_t spwave::costOfInnermost(const Function &F, const LoopInfo &Loops) {
  std::map<unsigned, uint64_t> ByDepth;
  for (const Instruction &I : instructions(F))
    ByDepth[Loops.getLoopDepth(I.getParent())] += costOf(I);
  return std::max<uint64_t>(ByDepth.rbegin()->second, 1);
}
