//===- TracedInspector.cpp - The inspector that reports every access ------===//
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
#include "transforms/ir/Pruning.h"
#include "transforms/lowering/Frame.h"

using namespace llvm;
using namespace spwave;

static Kernel keepDataAccesses(const InspectorSlice &S, bool IsHot) {
  ValueToValueMapTy Map;
  Kernel K = cloneKernel(S.K, Map);
  eraseMarkers(*K.Body, {Marker::Next, Marker::Check, Marker::Edge,
                         Marker::Step, Marker::Audit});
  for (Marker *Touch : findMarkers(*K.Body, Marker::Touch))
    if (const spwave_access &Info = S.Accesses[Touch->id()];
        !is_contained({SPWAVE_READ, SPWAVE_WRITE}, Info.role) &&
        !(Info.flags & SPWAVE_INTERLEAVED))
      Touch->eraseFromParent();
  pruneToMarkers(*K.Body);
  if (IsHot)
    batchMarkers(*K.Body, S.Accesses, Precision::Exact);
  return K;
}

static void lowerTouch(IRBuilderBase &B, Marker &Touch, Value *Tracer,
                       Value *Wanted) {
  Value *Low =
      B.CreatePtrToInt(Touch.value(InspectorSlice::Low), B.getInt64Ty());
  Value *High =
      B.CreatePtrToInt(Touch.value(InspectorSlice::High), B.getInt64Ty());
  Value *IsWanted = B.CreateIsNotNull(B.CreateLoad(
      B.getInt8Ty(), elementOf<uint8_t>(B, Wanted, B.getInt64(Touch.id()))));
  emitIf(B, B.CreateAnd(IsWanted, B.CreateICmpSLT(Low, High)), [&] {
    B.CreateCall(
        Signature<decltype(spwave_tracer::report)>::get(B.getContext()),
        SPWAVE_FIELD(spwave_tracer, report).load(B, Tracer),
        {Tracer, B.getInt32(Touch.id()), Low, High,
         Touch.value(InspectorSlice::Segment)});
  });
}

bool spwave::worksOnCopies(const Plan &P, const InspectorSlice &S) {
  auto IsFixedInPlace = [&](const spwave_access &A) {
    return A.role == SPWAVE_INDEX &&
           (A.array == SPWAVE_NO_ARRAY || !isa<Argument>(S.Bases[A.array]));
  };
  auto IsPointer = [&](unsigned Input) {
    Argument *Key = P.K.Body->getArg(Input);
    return Key->getType()->isPointerTy() && !P.K.isSupplied(Key);
  };
  return isa<WavefrontPlan>(P) &&
         (P.inspection() == ArrayPlan::Traced || !P.audited().empty()) &&
         none_of(S.Accesses, IsFixedInPlace) && none_of(S.Scalars, IsPointer);
}

Function *spwave::emitTracedInspector(Function &Parent, const Plan &P,
                                      const InspectorSlice &S) {
  IRBuilder<> B(beginInspector(
      Parent, "trace",
      Signature<decltype(spwave_loop_info::trace)>::get(Parent.getContext()),
      {"call", "tracer", "iteration"}));
  Function &F = *B.GetInsertBlock()->getParent();
  Value *Tracer = F.getArg(1),
        *Wanted = SPWAVE_FIELD(spwave_tracer, wanted).load(B, Tracer);
  // Other loops are traced only if their arrays overlap, or to be rolled back.
  bool IsHot = !isa<TiledPlan>(P) &&
               (P.inspection() != ArrayPlan::Direct || !P.StepLoops.empty());
  Frame Call(P, B, F.getArg(0));
  if (worksOnCopies(P, S))
    Call.rebase(B, F.getArg(0), S.Bases);
  emitInline(B, *keepDataAccesses(S, IsHot).Body,
             Call.arguments(B, F.getArg(2)));
  BasicBlock *Done = emitLabel(B, "done");
  lowerMarkers(F, Marker::Touch, [&](IRBuilderBase &At, Marker &M) {
    lowerTouch(At, M, Tracer, Wanted);
  });
  lowerMarkers(F, Marker::Part, [&](IRBuilderBase &At, Marker &) {
    Variable(SPWAVE_FIELD(spwave_tracer, steps).address(At, Tracer))
        .add(At, At.getInt64(1));
  });
  lowerExits(F, Done);
  tidy(F);
  if (IsHot)
    keepScalar(F);
  else
    compileQuickly(F);
  return &F;
}
