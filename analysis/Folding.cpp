//===- Folding.cpp - Products that become constant in some copies ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/Folding.h"
#include "analysis/Effects.h"
#include "analysis/Fusing.h"
#include "analysis/Refusal.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

/// Longer loops are not unrolled in full, even after they are vectorized.
static constexpr unsigned MaxUnrolledTrips = 2048;
/// Helpers that call helpers can multiply without end.
static constexpr unsigned MaxCalls = 1000;

using Constants = DenseMap<Value *, Constant *>;

static bool isRoundedProduct(Value *Left, Value *Right) {
  const APFloat *A = nullptr;
  const APFloat *B = nullptr;
  if (!match(Left, m_APFloat(A)) || !match(Right, m_APFloat(B)))
    return isa<Constant>(Left) && isa<Constant>(Right);
  return APFloat(*A).multiply(*B, APFloat::rmNearestTiesToEven) &
         APFloat::opInexact;
}

/// Whether folding \p I with \p Operands may not give what the target would.
static bool foldsOtherwise(Instruction &I, ArrayRef<Value *> Operands) {
  bool Fuses = hasFusedInstructions(*I.getFunction());
  bool MayDiffer = match(&I, m_Intrinsic<Intrinsic::fmuladd>())
                       ? Fuses || isa<Constant>(Operands[2])
                       : Fuses && I.getOpcode() == Instruction::FMul &&
                             any_of(I.uses(), mayFuse);
  return MayDiffer && !I.hasAllowReassoc() &&
         isRoundedProduct(Operands[0], Operands[1]);
}

namespace {
/// Propagates constants through one iteration of a loop, or one call.
class Trial {
public:
  Trial(Constants Seeds, const SimplifyQuery &Query, unsigned &Calls)
      : Known(std::move(Seeds)), Query(Query), Calls(Calls) {}

  /// \p Blocks are in reverse post-order. The first one's PHIs are left alone.
  Error run(ArrayRef<BasicBlock *> Blocks);

  /// The PHIs of \p Block that are constant when control comes from a block
  /// that \p From accepts.
  Constants join(BasicBlock &Block, function_ref<bool(BasicBlock *)> From);

private:
  Value *valueOf(Value *V) const {
    Constant *Folded = Known.lookup(V);
    return Folded ? Folded : V;
  }
  Error fold(Instruction &I);
  Error enter(CallBase &Call);
  bool leadsTo(BasicBlock *From, BasicBlock *To) const;

  Constants Known;
  SmallPtrSet<BasicBlock *, 8> Skipped;
  const SimplifyQuery &Query;
  unsigned &Calls;
};
} // namespace

bool Trial::leadsTo(BasicBlock *From, BasicBlock *To) const {
  if (Skipped.contains(From))
    return false;
  auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
  if (Branch && Branch->isConditional())
    if (auto *Taken = dyn_cast<ConstantInt>(valueOf(Branch->getCondition())))
      return Branch->getSuccessor(Taken->isZero()) == To;
  return true;
}

Constants Trial::join(BasicBlock &Block,
                      function_ref<bool(BasicBlock *)> From) {
  Constants Joined;
  for (PHINode &Phi : Block.phis()) {
    SmallVector<Value *, 4> Incoming;
    for (auto [Source, V] : zip(Phi.blocks(), Phi.incoming_values()))
      if (From(Source) && leadsTo(Source, &Block))
        Incoming.push_back(valueOf(V));
    if (!Incoming.empty() && all_equal(Incoming))
      if (auto *Only = dyn_cast<Constant>(Incoming.front()))
        Joined[&Phi] = Only;
  }
  return Joined;
}

Error Trial::enter(CallBase &Call) {
  if (++Calls > MaxCalls)
    return refuse(Reason::TooLarge, &Call);
  Function *Helper = Call.getCalledFunction();
  Constants Arguments;
  for (auto [Parameter, Argument] : zip(Helper->args(), Call.args()))
    if (auto *Fixed = dyn_cast<Constant>(valueOf(Argument)))
      Arguments[&Parameter] = Fixed;
  Trial Inside(std::move(Arguments), Query, Calls);
  if (Error E =
          Inside.run(to_vector(ReversePostOrderTraversal<Function *>(Helper))))
    return E;
  for (BasicBlock &Block : *Helper)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
        Return && Return->getReturnValue() && !Inside.Skipped.contains(&Block))
      Known[&Call] =
          dyn_cast<Constant>(Inside.valueOf(Return->getReturnValue()));
  return Error::success();
}

Error Trial::fold(Instruction &I) {
  if (isa<CallBase>(I) && effectOf(I) == Effect::Helper &&
      !isa<UnreachableInst>(I.getParent()->getTerminator()))
    return enter(cast<CallBase>(I));
  if (isa<PHINode>(I) || I.getType()->isVoidTy())
    return Error::success();
  SmallVector<Value *, 4> Operands(
      map_range(I.operands(), [&](Value *V) { return valueOf(V); }));
  if (foldsOtherwise(I, Operands))
    return refuse(Reason::ConstantProduct, &I);
  if (all_of(Operands, IsaPred<Constant>) || !equal(Operands, I.operands()))
    Known[&I] = dyn_cast_or_null<Constant>(
        simplifyInstructionWithOperands(&I, Operands, Query));
  return Error::success();
}

Error Trial::run(ArrayRef<BasicBlock *> Blocks) {
  for (BasicBlock *Block : Blocks) {
    if (Block != Blocks.front()) {
      if (none_of(predecessors(Block),
                  [&](BasicBlock *From) { return leadsTo(From, Block); })) {
        Skipped.insert(Block);
        continue;
      }
      Constants Phis = join(*Block, [](BasicBlock *) { return true; });
      Known.insert(Phis.begin(), Phis.end());
    }
    for (Instruction &I : *Block)
      if (Error E = fold(I))
        return E;
  }
  return Error::success();
}

static Error tryFirstTrips(Loop &L, unsigned Trips, LoopInfo &Loops,
                           const SimplifyQuery &Query) {
  LoopBlocksRPO Order(&L);
  Order.perform(&Loops);
  SmallVector<BasicBlock *> Blocks(Order.begin(), Order.end());
  auto IsInside = [&](BasicBlock *Block) { return L.contains(Block); };

  unsigned Calls = 0;
  Constants Phis = Trial(Constants(), Query, Calls)
                       .join(*L.getHeader(), std::not_fn(IsInside));
  do {
    Calls = 0;
    Trial Trip(std::move(Phis), Query, Calls);
    if (Error E = Trip.run(Blocks))
      return E;
    Phis = Trip.join(*L.getHeader(), IsInside);
  } while (--Trips && !Phis.empty());
  return Error::success();
}

Error spwave::checkFoldingIsHarmless(const Loop &L, LoopInfo &Loops,
                                     ScalarEvolution &SE,
                                     const TargetLibraryInfo &Library) {
  SimplifyQuery Query(L.getHeader()->getDataLayout(), &Library);
  for (Loop *Own : Loops.getLoopFor(L.getHeader())->getLoopsInPreorder()) {
    unsigned Trips = SE.getSmallConstantMaxTripCount(Own);
    bool MayUnroll = Own->isInnermost() && Trips && Trips <= MaxUnrolledTrips;
    if (Error E = tryFirstTrips(*Own, MayUnroll ? Trips : 1, Loops, Query))
      return E;
  }
  return Error::success();
}
