//===- RowInspector.cpp - Following one iteration for all -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The row inspector is the kernel without its irregular values. See
/// analysis/dataflow/Pitches.h. It reports each span of the arrays that it
/// follows, and takes both ways at an irregular branch.
///
//===----------------------------------------------------------------------===//

#include "transforms/inspector/Inspectors.h"

#include "analysis/dataflow/CacheKey.h"
#include "analysis/kernel/Refusal.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"
#include "transforms/lowering/Frame.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace spwave;

static uint32_t addAccess(InspectorSlice &S, Value *Base, spwave_role Role,
                          uint32_t Flags) {
  spwave_access &Entry = S.Accesses.emplace_back();
  Entry.role = Role;
  Entry.array = S.Bases.size();
  Entry.granule = 1;
  Entry.flags = SPWAVE_BY_ROW | Flags;
  S.Bases.push_back(Base);
  return S.Accesses.size() - 1;
}

static void markSpans(const RowArray &Array, InspectorSlice &S,
                      ValueToValueMapTy &Map) {
  uint32_t Id = addAccess(S, Array.Base,
                          Array.IsWork                       ? SPWAVE_PRIVATE
                          : Array.Spans.back().First->Writes ? SPWAVE_WRITE
                                                             : SPWAVE_READ,
                          Array.IsMarked ? SPWAVE_MARKED : 0);
  for (const Span &Own : Array.Spans) {
    IRBuilder<> B(cast<Instruction>(Map[Own.At]));
    createMarker(B, Marker::Touch,
                 {B.CreatePtrAdd(MapValue(Own.First->Pointer, Map),
                                 B.getInt64(Own.Offset)),
                  B.CreateZExt(MapValue(Own.Bytes, Map), B.getInt64Ty()),
                  B.getInt32(Own.First->Writes)},
                 Id);
  }
}

static bool isIrregular(const BranchInst &Branch) {
  return Branch.isConditional() && isa<PoisonValue>(Branch.getCondition());
}

static void dropIrregular(const Plan &P, Kernel &Row, ValueToValueMapTy &Map) {
  Marker &Next = Row.marker(Marker::Next);
  for (unsigned Index = 0; Index < Row.numCarried(); ++Index)
    Next.dropValue(Index);
  for (Instruction &Original : instructions(*P.K.Body)) {
    auto *I = cast<Instruction>(Map[&Original]);
    if (I == &Next || P.Analysis.Moves.of(&Original))
      continue;
    if (auto *Branch = dyn_cast<BranchInst>(I))
      Branch->setCondition(PoisonValue::get(Branch->getCondition()->getType()));
    else if (!I->isTerminator())
      replaceByPoison(*I);
  }
}

/// A loop that makes the same accesses in each trip need only make one. Returns
/// whether it has found such a loop.
static bool straightenOneLoop(Function &F) {
  ControlFlow Flow(F);
  auto Roots = to_vector_of<Instruction *>(findMarkers(F, Marker::Touch));
  for (Loop *L : Flow.Loops.getLoopsInPreorder()) {
    auto *Back = cast<BranchInst>(L->getLoopLatch()->getTerminator());
    Slice Needed = backwardSlice(Roots, Flow.PostDominators,
                                 [&](Use &U) { return U.getUser() != Back; });
    if (!L->isLoopExiting(Back->getParent()) ||
        any_of(L->getHeader()->phis(),
               [&](PHINode &Phi) { return Needed.contains(&Phi); }))
      continue;
    L->getHeader()->removePredecessor(Back->getParent(),
                                      /*KeepOneInputPHIs=*/true);
    ReplaceInstWithInst(Back, BranchInst::Create(Back->getSuccessor(
                                  Back->getSuccessor(0) == L->getHeader())));
    return true;
  }
  return false;
}

/// The runtime probes what the inspector loads, and keeps it as part of the
/// key.
static void markIndexLoads(const Plan &P, InspectorSlice &S) {
  SmallDenseMap<Value *, uint32_t> Ids;
  for (Instruction &I :
       make_filter_range(instructions(*S.Row.Body), IsaPred<LoadInst>)) {
    Value *Base = S.Row.baseOf(I.getOperand(0));
    if (auto *Input = dyn_cast<Argument>(Base))
      Base = P.K.Body->getArg(Input->getArgNo());
    if (!Ids.contains(Base))
      Ids[Base] = addAccess(S, Base, SPWAVE_INDEX, SPWAVE_SPECULATIVE);
    IRBuilder<> B(&I);
    createMarker(B, Marker::Touch,
                 {I.getOperand(0),
                  B.getInt64(I.getDataLayout().getTypeStoreSize(I.getType())),
                  B.getInt32(0)},
                 Ids[Base]);
  }
}

static Error markBranches(Function &F) {
  ControlFlow Flow(F);
  SmallVector<std::pair<BranchInst *, BasicBlock *>> Branches;
  for (BasicBlock &Block : F) {
    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    if (!Branch || !isIrregular(*Branch))
      continue;
    BasicBlock *Join = Flow.joinOf(&Block);
    if (blocksBefore(to_vector(successors(&Block)), Join).contains(&Block))
      return refuse(Reason::ComputedInnerExit);
    Branches.emplace_back(Branch, Join);
  }
  for (auto [Id, Pair] : enumerate(Branches)) {
    auto [Branch, Join] = Pair;
    IRBuilder<> B(Join, Join->getFirstNonPHIIt());
    createMarker(B, Marker::Branch, B.getInt32(0), Id);
    for (unsigned Way : {0, 1}) {
      if (Branch->getSuccessor(Way) == Join)
        continue;
      B.SetInsertPoint(splitWay(*Branch, Way)->getTerminator());
      createMarker(B, Marker::Branch, B.getInt32(1), Id);
    }
  }
  return takeBothWays(F);
}

Error spwave::sliceRow(const Plan &P, InspectorSlice &S) {
  if (P.ByRow.empty())
    return Error::success();
  ValueToValueMapTy Map;
  S.Row = cloneKernel(P.K, Map);
  Function &F = *S.Row.Body;
  uint32_t First = S.Accesses.size();
  for (const RowArray &Array : P.ByRow)
    markSpans(Array, S, Map);
  if (const Steps *Cut = P.steps(); Cut && P.has(ArrayPlan::Work)) {
    auto *Header = cast<BasicBlock>(Map[Cut->Main->getHeader()]);
    IRBuilder<> B(Header, Header->getFirstNonPHIIt());
    createMarker(B, Marker::Step, {});
  }
  dropIrregular(P, S.Row, Map);
  do
    pruneToMarkers(F);
  while (straightenOneLoop(F));
  makeSpeculatable(F);
  markIndexLoads(P, S);

  auto Bases =
      map_to_vector(S.Accesses, [&](const spwave_access &A) -> Value * {
        return A.flags & SPWAVE_BY_ROW ? MapValue(S.Bases[A.array], Map)
                                       : nullptr;
      });
  for (unsigned Input : findKeyInputs(S.Row, Bases))
    if (!is_contained(S.Scalars, Input))
      S.Scalars.push_back(Input);

  // Every trip reports, so that the runtime can stop the inspector.
  ControlFlow Flow(F);
  for (Loop *L : Flow.Loops.getLoopsInPreorder())
    if (IRBuilder<> B(L->getHeader()->getTerminator());
        none_of(*L->getHeader(), [](const Value &V) {
          return isa<Marker>(V) && cast<Marker>(V).kind() == Marker::Touch;
        }))
      createMarker(
          B, Marker::Touch,
          {Constant::getNullValue(B.getPtrTy()), B.getInt64(0), B.getInt32(0)},
          First);
  return markBranches(F);
}

Function *spwave::emitRowInspector(Function &Parent, const Plan &P,
                                   const InspectorSlice &S) {
  IRBuilder<> B(
      beginInspector(Parent, "inspect_row",
                     Signature<decltype(spwave_loop_info::inspect_row)>::get(
                         Parent.getContext()),
                     {"call", "row", "iteration"}));
  Function &F = *B.GetInsertBlock()->getParent();
  Value *Row = F.getArg(1);
  // It may run before any recurrence has been tabulated, and needs none.
  auto Arguments = to_vector(Frame(P, B, F.getArg(0)).inputs());
  Arguments.push_back(F.getArg(2));
  for (unsigned Start : P.K.Starts)
    Arguments.push_back(PoisonValue::get(Arguments[Start]->getType()));
  emitInline(B, *S.Row.Body, Arguments);
  BasicBlock *Done = emitLabel(B, "done");

  eraseMarkers(F, Marker::Next);
  lowerMarkers(F, Marker::Step, [&](IRBuilderBase &At, Marker &) {
    SPWAVE_CALL(At, spwave_suspend, Row);
  });
  lowerMarkers(F, Marker::Branch, [&](IRBuilderBase &At, Marker &M) {
    SPWAVE_CALL(At, spwave_branch, Row, At.getInt32(M.id()), M.value(0));
  });
  lowerMarkers(F, Marker::Touch, [&](IRBuilderBase &At, Marker &M) {
    Value *Low = At.CreatePtrToInt(M.value(0), At.getInt64Ty());
    emitEscape(At,
               At.CreateIsNull(SPWAVE_CALL(At, spwave_touch, Row,
                                           At.getInt32(M.id()), M.value(2), Low,
                                           At.CreateAdd(Low, M.value(1)))),
               Done);
  });
  compileQuickly(F);
  return &F;
}
