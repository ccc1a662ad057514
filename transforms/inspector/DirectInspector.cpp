//===- DirectInspector.cpp - Finds ranges and dependence edges ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/inspector/Inspectors.h"

#include "transforms/inspector/Findings.h"
#include "transforms/inspector/RangeCoalescing.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/lowering/Frame.h"

using namespace llvm;
using namespace spwave;

/// Keeps the sum of the work of many iterations within 32 bits.
static constexpr uint64_t MaxWork = uint64_t{1} << 24;
/// One with more instructions spends its time in such calls, and is not worth
/// optimizing.
static constexpr unsigned MaxOptimizedSize = 1000;

namespace {

///     for (iteration = begin; iteration < end; iteration++) {
///       slice(iteration);
///     tally:
///       tallies[iteration - begin] = {edges, work};
///     }
class InspectorEmitter {
public:
  InspectorEmitter(IRBuilderBase &B, const Plan &P, const InspectorSlice &S);
  void run(IRBuilderBase &B);

private:
  void lowerEdge(IRBuilderBase &B, Marker &Edge);
  void lowerCheck(IRBuilderBase &B, Marker &Check);
  void lowerAll(BasicBlock *Tally);
  void emitTally(IRBuilderBase &B, Value *Index, uint64_t Most);

  const InspectorSlice &S;
  bool Tiled;
  Function &F;
  Value *Object, *Tallies, *Iteration = nullptr;
  Frame Call;
  Findings Found;
  Variable Edges, Work;
  BasicBlock *Overflows = emitVerdict(F, SPWAVE_OVERFLOWS, "overflows");
};

} // namespace

InspectorEmitter::InspectorEmitter(IRBuilderBase &B, const Plan &P,
                                   const InspectorSlice &S)
    : S(S), Tiled(isa<TiledPlan>(P)), F(*B.GetInsertBlock()->getParent()),
      Object(F.getArg(1)),
      Tallies(SPWAVE_FIELD(spwave_inspection, tallies).load(B, Object)),
      Call(P, B, F.getArg(0)), Found(B, Object, S.Accesses, Tiled),
      Edges(B, B.getInt64(0), "edges"), Work(B, B.getInt64(0), "work") {}

/// The edge is always stored, and counted only if it leads to another
/// iteration.
void InspectorEmitter::lowerEdge(IRBuilderBase &B, Marker &Edge) {
  Value *Count = Edges.get(B);
  emitRarely(
      B,
      B.CreateICmpEQ(
          Count,
          SPWAVE_FIELD(spwave_inspection, edge_capacity).load(B, Object)),
      [&] {
        emitEscape(B, B.CreateIsNull(SPWAVE_CALL(B, spwave_grow_edges, Object)),
                   Found.stopped());
      });
  Value *Other = Edge.value(0);
  Value *Distance =
      B.CreateTrunc(B.CreateSub(Other, Iteration), B.getInt32Ty(), "distance");
  B.CreateStore(
      Distance,
      elementOf<int32_t>(
          B, SPWAVE_FIELD(spwave_inspection, edges).load(B, Object), Count));
  Value *Exists = B.CreateICmpULT(Other, Call.trips());
  Edges.add(B, B.CreateZExt(B.CreateAnd(Exists, B.CreateIsNotNull(Distance)),
                            B.getInt64Ty()));
}

void InspectorEmitter::lowerCheck(IRBuilderBase &B, Marker &Check) {
  Value *Fails = B.CreateNot(Check.value(0));
  if (Check.id() == Marker::Essential)
    return emitEscape(B, Fails, Overflows);
  emitRarely(B, Fails, [&] {
    SPWAVE_FIELD(spwave_inspection, refuted)
        .store(B, Object, B.getInt64(Check.id() + 1));
  });
}

void InspectorEmitter::lowerAll(BasicBlock *Tally) {
  eraseMarkers(F, {Marker::Audit, Marker::Part});
  for (Marker *Touch : findMarkers(F, Marker::Touch)) {
    IRBuilder<> B(Touch);
    createMarker(B, Marker::Work, Touch->value(InspectorSlice::Work));
  }
  batchMarkers(F, S.Accesses, Precision::Hulls);
  lowerMarkers(F, Marker::Work,
               [&](IRBuilderBase &B, Marker &M) { Work.add(B, M.value(0)); });
  Found.lowerAll(/*RowDepth=*/1);
  lowerMarkers(F, Marker::Edge,
               [&](IRBuilderBase &B, Marker &M) { lowerEdge(B, M); });
  lowerMarkers(F, Marker::Check,
               [&](IRBuilderBase &B, Marker &M) { lowerCheck(B, M); });
  lowerMarkers(F, Marker::Next, [&](IRBuilderBase &B, Marker &M) {
    Call.tabulate(B, Iteration, M);
  });
  lowerEarlyExits(F, Iteration, Tally);
}

void InspectorEmitter::emitTally(IRBuilderBase &B, Value *Index,
                                 uint64_t Most) {
  Value *Entry = elementOf<spwave_tally>(B, Tallies, Index);
  Value *Total =
      B.CreateBinaryIntrinsic(Intrinsic::umin, Work.get(B), B.getInt64(Most));
  SPWAVE_FIELD(spwave_tally, edges)
      .store(B, Entry, B.CreateTrunc(Edges.get(B), B.getInt32Ty()));
  SPWAVE_FIELD(spwave_tally, work)
      .store(B, Entry, B.CreateTrunc(Total, B.getInt32Ty()));
  Work.set(B, B.getInt64(0));
}

void InspectorEmitter::run(IRBuilderBase &B) {
  Value *Begin = F.getArg(2);
  BasicBlock *Tally = nullptr;
  emitLoop(B, Begin, F.getArg(3), "iteration", [&](Value *Number) {
    Iteration = Number;
    emitInline(B, *S.K.Body, Call.arguments(B, Iteration));
    Tally = emitLabel(B, "tally");
    if (!Tiled)
      emitTally(B, B.CreateSub(Iteration, Begin), MaxWork);
  });
  if (Tiled)
    emitTally(B, B.getInt64(0), UINT32_MAX);
  Found.finish(B);
  lowerAll(Tally);
  if (Tiled)
    return simplify(F);
  tidy(F);
  if (Found.isLarge() && F.getInstructionCount() > MaxOptimizedSize)
    compileQuickly(F);
  else
    keepScalar(F);
}

Function *spwave::emitDirectInspector(Function &Parent, const Plan &P,
                                      const InspectorSlice &S) {
  static_assert(SPWAVE_INSPECTED == 0, "a new function returns zero");
  IRBuilder<> B(beginInspector(
      Parent, "inspect",
      Signature<decltype(spwave_loop_info::inspect)>::get(Parent.getContext()),
      {"call", "findings", "begin", "end"}));
  Function *F = B.GetInsertBlock()->getParent();
  InspectorEmitter(B, P, S).run(B);
  return F;
}
