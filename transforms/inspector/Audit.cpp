//===- Audit.cpp - Emits the audit of scratch arrays ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/inspector/Findings.h"
#include "transforms/inspector/Inspectors.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"
#include "transforms/lowering/Frame.h"

using namespace llvm;
using namespace spwave;

namespace {
/// The members of a spwave_audit.
struct Ledger {
  Ledger(IRBuilderBase &B, Value *Audit, const ScratchArray &Scratch,
         Value *Array)
      : Shift(Log2_32(Scratch.Clean.getBitWidth() / 8)),
        Base(B.CreatePtrToInt(Array, B.getInt64Ty())),
        Skew(B.CreateAShr(
            B.CreateSub(Base,
                        SPWAVE_FIELD(spwave_audit, original).load(B, Audit)),
            Shift)),
        Count(SPWAVE_FIELD(spwave_audit, count).load(B, Audit)),
        Marks(SPWAVE_FIELD(spwave_audit, filled).load(B, Audit)),
        Firsts(SPWAVE_FIELD(spwave_audit, firsts).load(B, Audit)) {}

  /// The optimizer reduces this to an index plus Skew.
  Value *elementAt(IRBuilderBase &B, Value *Pointer) const {
    Value *Offset =
        B.CreateSub(B.CreatePtrToInt(Pointer, B.getInt64Ty()), Base);
    return B.CreateAdd(B.CreateAShr(Offset, Shift), Skew);
  }

  unsigned Shift;
  Value *Base, *Skew, *Count, *Marks, *Firsts;
};
} // namespace

/// \p Filled counts the elements that are.
static void lowerAudit(IRBuilderBase &B, Marker &Access, const Ledger &Own,
                       Value *Iteration, const Variable &Filled,
                       BasicBlock *Fails) {
  auto How = static_cast<AuditedUse>(
      cast<ConstantInt>(Access.value(1))->getZExtValue());
  Value *Element = Own.elementAt(B, Access.value(0));
  // A stray fill is never reset. Fills are many, and so have no branch.
  if (How == AuditedUse::Fill)
    Element = B.CreateBinaryIntrinsic(Intrinsic::umin, Element, Own.Count);
  else
    emitEscape(B, B.CreateICmpUGE(Element, Own.Count), Fails);
  Value *Place = elementOf<uint32_t>(B, Own.Marks, Element);
  Value *Mark = B.CreateLoad(B.getInt32Ty(), Place);
  if (How != AuditedUse::Read) {
    Value *New = B.getInt32(How == AuditedUse::Fill);
    B.CreateStore(New, Place);
    Filled.add(B, B.CreateSub(B.CreateZExt(New, B.getInt64Ty()),
                              B.CreateZExt(Mark, B.getInt64Ty())));
  }
  if (How == AuditedUse::Fill)
    return;
  // Whatever is filled is also reset in the same iteration, and so gets here.
  Value *First = elementOf<uint32_t>(B, Own.Firsts, Element);
  Value *Now =
      B.CreateOr(B.CreateShl(B.CreateTrunc(Iteration, B.getInt32Ty()), 1),
                 How == AuditedUse::Read ? B.getInt32(1) : Mark);
  emitRarely(B,
             B.CreateICmpEQ(B.CreateLoad(B.getInt32Ty(), First),
                            B.getInt32(UINT32_MAX)),
             [&] { B.CreateStore(Now, First); });
}

Function *spwave::emitAudit(Function &Parent, const Plan &P,
                            const InspectorSlice &S) {
  IRBuilder<> B(beginInspector(
      Parent, "audit",
      Signature<decltype(spwave_loop_info::audit)>::get(Parent.getContext()),
      {"call", "audits", "begin", "end"}));
  Function &F = *B.GetInsertBlock()->getParent();
  ValueToValueMapTy Map;
  Kernel K = cloneKernel(S.K, Map);
  // The direct inspector has found that no iteration but the last leaves.
  eraseMarkers(*K.Body,
               {Marker::Next, Marker::Check, Marker::Edge, Marker::Step,
                Marker::Touch, Marker::Part, Marker::ExitIf});
  pruneToMarkers(*K.Body);

  Frame Call(P, B, F.getArg(0));
  if (worksOnCopies(P, S))
    Call.rebase(B, F.getArg(0), S.Bases);
  SmallVector<Ledger, 1> Ledgers;
  for (auto [Number, Array] : enumerate(P.audited()))
    Ledgers.emplace_back(
        B, elementOf<spwave_audit>(B, F.getArg(1), B.getInt64(Number)),
        *Array->Scratch, Call.base(Array->Base));
  Variable Filled(B, B.getInt64(0), "filled");
  BasicBlock *Fails = emitVerdict(F, SPWAVE_LEAVES_DIRT, "leaves.dirt");
  Value *Iteration = nullptr;
  emitLoop(B, F.getArg(2), F.getArg(3), "iteration", [&](Value *Number) {
    Iteration = Number;
    emitInline(B, *K.Body, Call.arguments(B, Iteration));
    emitEscape(B, B.CreateIsNotNull(Filled.get(B)), Fails);
  });
  lowerMarkers(F, Marker::Audit, [&](IRBuilderBase &At, Marker &Access) {
    lowerAudit(At, Access, Ledgers[Access.id()], Iteration, Filled, Fails);
  });
  simplify(F);
  F.addFnAttr(Attribute::NoImplicitFloat);
  return &F;
}
