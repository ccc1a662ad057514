//===- Cost.cpp - Rough costs of code -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Cost.h"
#include "analysis/kernel/Kernel.h"
#include "analysis/kernel/Summary.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

bool spwave::isLibraryCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call &&
         !isa<Marker, SummaryAccess>(static_cast<const Value *>(Call)) &&
         is_contained<Intrinsic::ID>({Intrinsic::not_intrinsic, Intrinsic::cos,
                                      Intrinsic::exp, Intrinsic::log,
                                      Intrinsic::pow, Intrinsic::sin},
                                     Call->getIntrinsicID());
}

uint64_t spwave::costOf(const Instruction &I) {
  constexpr uint64_t Division = 6, LibraryCall = 30;
  if (isSummarised(I))
    return fieldOf(I, SummarisedField::Cost);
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

uint64_t spwave::timesInIteration(const Instruction &I, const LoopInfo &Loops) {
  constexpr unsigned BitsPerLoop = 4, MaxDepth = 3;
  return uint64_t{1} << BitsPerLoop *
                            std::min(Loops.getLoopDepth(I.getParent()),
                                     MaxDepth);
}

uint64_t spwave::costOfIteration(const Function &F, const LoopInfo &Loops) {
  uint64_t Total = 1;
  for (const Instruction &I : instructions(F))
    Total += costOf(I) * timesInIteration(I, Loops);
  return Total;
}

static double likelyTrips(const Loop &L, ScalarEvolution &SE) {
  constexpr double Variable = 64;
  if (unsigned Known = SE.getSmallConstantTripCount(&L))
    return Known;
  return SE.hasLoopInvariantBackedgeTakenCount(&L) ? Variable : UnknownTrips;
}

NestCost spwave::weighNest(const Loop &Outermost, const LoopInfo &Loops,
                           ScalarEvolution &SE) {
  struct Weight {
    double Trips, Work = 0;
  };
  SmallDenseMap<const Loop *, Weight> Weights;
  SmallVector<const Loop *, 4> Nest = Outermost.getLoopsInPreorder();
  for (const Loop *L : Nest)
    Weights.try_emplace(L, Weight{L == &Outermost
                                      ? 1
                                      : Weights.at(L->getParentLoop()).Trips *
                                            likelyTrips(*L, SE)});
  double Total = 0;
  for (const BasicBlock *Block : Outermost.blocks()) {
    Weight &Own = Weights.find(Loops.getLoopFor(Block))->second;
    for (const Instruction &I : *Block) {
      double Work = Own.Trips * static_cast<double>(costOf(I));
      Own.Work += Work;
      Total += Work;
    }
  }

  const Loop *Heaviest = std::ranges::max(
      Nest, {}, [&](const Loop *L) { return Weights.at(L).Work; });
  constexpr double MaxCost = 1 << 22;
  NestCost Result = {{Heaviest},
                     static_cast<uint64_t>(std::clamp(
                         Total / Weights.at(Heaviest).Trips, 1.0, MaxCost))};
  while (Result.Chain.back() != &Outermost)
    Result.Chain.push_back(Result.Chain.back()->getParentLoop());
  return Result;
}
