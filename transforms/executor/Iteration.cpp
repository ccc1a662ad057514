//===- Iteration.cpp - The kernel as an executor runs it ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/executor/Iteration.h"
#include "analysis/kernel/Summary.h"
#include "analysis/legality/Effects.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/lowering/HistogramLowering.h"
#include "transforms/lowering/Privatize.h"
#include "transforms/lowering/Record.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace spwave;

void spwave::prefetch(const Stream &S, ValueToValueMapTy &Map) {
  constexpr int64_t LineBytes = 64, MaxLines = 4, Distance = 1536;
  IRBuilder<> B(cast<BasicBlock>(Map[S.Site])->getTerminator());
  Value *Row = MapValue(S.Pointer, Map);
  if (S.Index)
    Row = B.CreatePtrAdd(
        Row, B.CreateMul(B.CreateSExt(MapValue(S.Index, Map), B.getInt64Ty()),
                         B.getInt64(S.Scale)));
  auto Lines = std::clamp<int64_t>(32 * S.Pitch / LineBytes, 1, MaxLines);
  for (int64_t Line = 0; Line < Lines; ++Line)
    emitPrefetch(B, Row,
                 (S.Descends ? -Distance : Distance) + Line * LineBytes);
}

/// Tells the optimizer what the runtime has checked: no written array overlaps
/// another.
static void separateArrays(const Plan &P, ValueToValueMapTy &Map) {
  MDBuilder Builder(P.K.Body->getContext());
  MDNode *Domain = Builder.createAnonymousAliasScopeDomain("spwave.arrays");
  SmallVector<Metadata *> Scopes;
  for (size_t Index = 0; Index < P.Arrays.size(); ++Index)
    Scopes.push_back(Builder.createAnonymousAliasScope(Domain));
  for (auto [Own, Scope] : zip_equal(P.Arrays, Scopes)) {
    SmallVector<Metadata *> Apart;
    for (auto [Other, OtherScope] : zip_equal(P.Arrays, Scopes))
      if (&Other != &Own && Own.How != ArrayPlan::ReadOnly &&
          !is_contained(P.InPlace, std::pair(Own.Base, Other.Base)))
        Apart.push_back(OtherScope);
    // A copy touches two arrays.
    for (const Access *A : Own.Accesses)
      if (!isa<MemTransferInst>(A->At))
        addAliasScope(*cast<Instruction>(Map[A->At]), Scope, Apart);
  }
}

static size_t numScratch(const Plan &P) {
  return P.copied().size() + P.Analysis.temporaries().size();
}

SmallVector<Value *> spwave::loadScratch(IRBuilderBase &B, const Plan &P,
                                         Value *Worker) {
  size_t Count = numScratch(P);
  Value *Table = Count ? SPWAVE_CALL(B, spwave_get_scratch, Worker) : nullptr;
  SmallVector<Value *> Members;
  for (size_t Index = 0; Index < Count; ++Index)
    for (const Field &Member : ScratchFields)
      Members.push_back(Member.load(
          B, elementOf<spwave_scratch>(B, Table, B.getInt64(Index))));
  return Members;
}

static SmallVector<Type *> extraTypes(const Plan &P) {
  LLVMContext &Context = P.K.Body->getContext();
  Type *Pointer = PointerType::getUnqual(Context);
  SmallVector<Type *> Types;
  for (size_t Left = numScratch(P); Left; --Left)
    for (const Field &Member : ScratchFields)
      Types.push_back(Member.TypeIn(Context));
  Types.append(2 * P.basesOf(ArrayPlan::Histogram).size() + 1, Pointer);
  return Types;
}

/// Returns the first parameter that it has not used.
static Argument *usePrivateCopies(const Plan &P, Kernel &K,
                                  ValueToValueMapTy &Map) {
  Argument *Next = K.Body->getArg(P.K.Body->arg_size());
  const RowArray *Work = P.ByRow.data();
  for (const ArrayPlan *A : P.copied()) {
    ScratchCopy Own = {Next, Next + 1, Next + 2};
    Next += ScratchFields.size();
    if (A->Scratch && !A->Scratch->Audited)
      privatize(*A, Own, K, Map);
    else
      redirect(*A, Own, A->How == ArrayPlan::Work && Work++->IsMarked, P.K,
               Map);
  }
  for (AllocaInst *Local : P.Analysis.temporaries()) {
    auto *Own = cast<Instruction>(Map[Local]);
    for (User *U : make_early_inc_range(Own->users()))
      if (isa<LifetimeIntrinsic>(U))
        cast<Instruction>(U)->eraseFromParent();
    Own->replaceAllUsesWith(Next);
    Own->eraseFromParent();
    Next += ScratchFields.size();
  }
  for (const ArrayPlan &A : P.Arrays)
    if (A.How == ArrayPlan::Histogram) {
      // Cursors have been counted, so their windows are wide enough.
      redirectHistogram(A, {Next, Next + 1, MapValue(A.Base, Map)},
                        /*MayMiss=*/P.MayRollBack, Map);
      Next += 2;
    } else if (A.How == ArrayPlan::Filled) {
      prefetchFills(A, Map);
    }
  return Next;
}

/// Makes \p F compute the addresses that the inspector has, and survive values
/// that the serial loop would never meet.
static void prepareToSpeculate(Function &F) {
  spellOutSums(F);
  for (Instruction &I : instructions(F)) {
    if (I.getType()->isIntOrIntVectorTy() && !isa<FPMathOperator>(I))
      I.dropPoisonGeneratingAnnotations();
    if (auto *Load = dyn_cast<LoadInst>(&I))
      Load->setAlignment(Align());
    if (auto *Store = dyn_cast<StoreInst>(&I))
      Store->setAlignment(Align());
    if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
      Fill->setDestAlignment(MaybeAlign());
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      Copy->setSourceAlignment(MaybeAlign());
    if (IRBuilder<> B(&I); I.isIntDivRem() && !isSafeToSpeculativelyExecute(&I))
      createMarker(B, Marker::ExitIf, emitTrapTest(B, I));
  }
}

static void markTallies(const Plan &P, ValueToValueMapTy &Map) {
  for (auto [Index, Tally] : enumerate(P.tallies()))
    for (const Access *A : Tally->Accesses) {
      IRBuilder<> B(cast<Instruction>(Map[A->At]));
      createMarker(B, Marker::Touch, {MapValue(A->Pointer, Map), A->Bytes},
                   Index);
    }
}

/// Leaves the blocks of each summary unreachable.
static void skipSummaries(Function &F) {
  ControlFlow Flow(F);
  for (BasicBlock &Block : F) {
    Instruction *Branch = Block.getTerminator();
    if (!Branch->hasMetadata(SummaryTag))
      continue;
    BasicBlock *Call = Flow.joinOf(&Block);
    while (none_of(*Call, isSummarised))
      Call = Flow.joinOf(Call);
    Branch->setSuccessor(0, Call);
  }
  for (Instruction &I : instructions(F))
    for (StringRef Tag : {SummaryTag, SummarisedTag})
      I.setMetadata(Tag, nullptr);
}

Kernel spwave::makeIteration(const Plan &P, ValueToValueMapTy &Map,
                             ArrayRef<Type *> More) {
  SmallVector<Type *> Extra = extraTypes(P);
  append_range(Extra, More);
  Kernel K = cloneKernel(P.K, Map, Extra);
  if (isa<TiledPlan>(P))
    separateArrays(P, Map);
  markTallies(P, Map);
  Record(P).save(Map, usePrivateCopies(P, K, Map));
  if (P.Analysis.hasSummaries())
    skipSummaries(*K.Body);

  // The runtime has found that the other exits are not taken.
  for (Marker *Exit : P.Analysis.Exits)
    if (isa<AffinePlan>(P) || !P.Analysis.Dataflow.isUnavailable(Exit))
      cast<Instruction>(Map[Exit])->eraseFromParent();
  eraseMarkers(*K.Body, {Marker::State, Marker::Check});
  if (P.Carried.Reduced.empty())
    eraseMarkers(*K.Body, Marker::Next);
  for (Instruction &I : instructions(*K.Body)) {
    // A load that was hoisted is checked where the source has it.
    if (I.hasMetadata(FixedTag) && !I.hasMetadata(PromotedTag) &&
        checksAddresses(*K.Body))
      cast<LoadInst>(I).setVolatile(true);
    for (StringRef Tag : {FixedTag, PromotedTag, SpeculativeTag})
      I.setMetadata(Tag, nullptr);
  }
  if (P.MayRollBack)
    prepareToSpeculate(*K.Body);
  return K;
}

Value *spwave::emitErrnoAddress(IRBuilderBase &B, const Plan &P) {
  return P.Analysis.setsErrno()
             ? emitCall<int *(*)()>(B, "__errno_location", {})
             : nullptr;
}

void spwave::emitErrnoCheck(IRBuilderBase &B, Value *Errno, Value *Worker,
                            Value *Position) {
  if (Errno)
    emitRarely(B,
               B.CreateIsNotNull(
                   B.CreateLoad(B.getInt32Ty(), Errno, /*isVolatile=*/true)),
               [&] { SPWAVE_CALL(B, spwave_note_errno, Worker, Position); });
}
