//===- DirectInspector.cpp - Finds ranges and dependence edges ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/inspector/Inspectors.h"

#include "transforms/inspector/RangeCoalescing.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/LiveIns.h"
#include "transforms/lowering/Frame.h"
#include "transforms/lowering/HistogramLowering.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace spwave;

/// Keeps the sum of the work of many iterations within 32 bits.
static constexpr uint64_t MaxWork = uint64_t{1} << 24;
/// An inspector with more windows to check leaves that to the runtime. Inline,
/// they would take longer to compile than all else that is made for the loop.
static constexpr int MaxInlineNotes = 6;
/// One with more instructions spends its time in such calls, and is not worth
/// optimizing.
static constexpr unsigned MaxOptimizedSize = 1000;

namespace {

/// An i64 that will live in a register, unless it is given a place.
class Variable {
public:
  explicit Variable(Value *Place) : Slot(Place) {}
  Variable(IRBuilderBase &B, Value *First, const Twine &Name)
      : Slot(emitVariable(B, B.getInt64Ty(), Name)) {
    set(B, First);
  }
  Value *get(IRBuilderBase &B) const {
    return B.CreateLoad(B.getInt64Ty(), Slot);
  }
  void set(IRBuilderBase &B, Value *New) const { B.CreateStore(New, Slot); }
  void add(IRBuilderBase &B, Value *More) const {
    set(B, B.CreateAdd(get(B), More));
  }

private:
  Value *Slot;
};

/// What an access has touched since that was last recorded.
struct Hull {
  Variable Low, High;

  void extend(IRBuilderBase &B, Value *From, Value *To) const {
    Low.set(B, B.CreateBinaryIntrinsic(Intrinsic::smin, Low.get(B), From));
    High.set(B, B.CreateBinaryIntrinsic(Intrinsic::smax, High.get(B), To));
  }
};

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
  /// An invariant access has one address throughout a call.
  enum class Place : uint8_t { Invariant, Row, InnerLoop };

  bool isWindowed(unsigned Id) const {
    return S.Accesses[Id].role == SPWAVE_INDEX ||
           S.Accesses[Id].array == SPWAVE_NO_ARRAY;
  }
  /// So that the inspector of a tiled loop vectorizes.
  bool isInRegisters(unsigned Id) const { return Tiled && !isWindowed(Id); }
  BasicBlock *verdict(spwave_verdict Verdict, const Twine &Name);
  void admit(IRBuilderBase &B, unsigned Id, Value *Low, Value *High);
  void note(IRBuilderBase &B, unsigned Id, Value *Low, Value *High);
  void lowerTouch(IRBuilderBase &B, Marker &Touch, Place Where);
  void lowerEdge(IRBuilderBase &B, Marker &Edge);
  void lowerCheck(IRBuilderBase &B, Marker &Check);
  void lowerAll(BasicBlock *Tally);
  void lowerAudits(IRBuilderBase &Entry);

  void emitTally(IRBuilderBase &B, Value *Index, uint64_t Most);

  const InspectorSlice &S;
  bool Tiled;
  const ScratchArray *Audited;
  Function &F;
  bool IsLarge = false;
  Value *Findings, *Windows, *Tallies, *Iteration = nullptr;
  Frame Call;
  Variable Edges, Work, Dirty, Steps;
  std::vector<Hull> Hulls;
  BasicBlock *ExitsEarly, *Stopped, *Overflows;
};

} // namespace

InspectorEmitter::InspectorEmitter(IRBuilderBase &B, const Plan &P,
                                   const InspectorSlice &S)
    : S(S), Tiled(isa<TiledPlan>(P)), Audited(P.audited()),
      F(*B.GetInsertBlock()->getParent()), Findings(F.getArg(1)),
      Windows(SPWAVE_FIELD(spwave_inspection, windows).load(B, Findings)),
      Tallies(SPWAVE_FIELD(spwave_inspection, tallies).load(B, Findings)),
      Call(P, B, F.getArg(0)), Edges(B, B.getInt64(0), "edges"),
      Work(B, B.getInt64(0), "work"), Dirty(B, B.getInt64(0), "dirty"),
      Steps(B, SPWAVE_FIELD(spwave_inspection, steps_left).load(B, Findings),
            "steps"),
      ExitsEarly(verdict(SPWAVE_EXITS_EARLY, "exits.early")),
      Stopped(verdict(SPWAVE_STOPPED, "stopped")),
      Overflows(verdict(SPWAVE_OVERFLOWS, "overflows")) {
  // In registers a hull needs a PHI in every loop, which is slow to compile.
  Value *Table = SPWAVE_FIELD(spwave_inspection, hulls).load(B, Findings);
  for (unsigned Id = 0; Id < S.Accesses.size(); ++Id) {
    if (isInRegisters(Id)) {
      Hulls.push_back({{B, B.getInt64(INT64_MAX), "low"},
                       {B, B.getInt64(INT64_MIN), "high"}});
      continue;
    }
    Value *Entry = elementOf<spwave_range>(B, Table, B.getInt64(Id));
    Hulls.push_back(
        {Variable(SPWAVE_FIELD(spwave_range, low).address(B, Entry)),
         Variable(SPWAVE_FIELD(spwave_range, high).address(B, Entry))});
  }
}

BasicBlock *InspectorEmitter::verdict(spwave_verdict Verdict,
                                      const Twine &Name) {
  IRBuilder<> B(BasicBlock::Create(F.getContext(), Name, &F));
  return B.CreateRet(B.getInt32(Verdict))->getParent();
}

/// Asks the runtime first if [Low, High) is not within the access's window.
void InspectorEmitter::admit(IRBuilderBase &B, unsigned Id, Value *Low,
                             Value *High) {
  Value *Window = elementOf<spwave_range>(B, Windows, B.getInt64(Id));
  Value *First = SPWAVE_FIELD(spwave_range, low).load(B, Window);
  Value *End = SPWAVE_FIELD(spwave_range, high).load(B, Window);
  Value *StartsOutside =
      B.CreateICmpUGE(B.CreateSub(Low, First), B.CreateSub(End, First));
  emitRarely(B, B.CreateOr(StartsOutside, B.CreateICmpUGT(High, End)), [&] {
    emitEscape(B,
               B.CreateIsNull(SPWAVE_CALL(B, spwave_admit, Findings,
                                          B.getInt32(Id), Low, High)),
               Stopped);
  });
}

void InspectorEmitter::note(IRBuilderBase &B, unsigned Id, Value *Low,
                            Value *High) {
  if (IsLarge && isWindowed(Id)) {
    Value *Noted =
        SPWAVE_CALL(B, spwave_extend, Findings, B.getInt32(Id), Low, High);
    return emitEscape(B, B.CreateIsNull(Noted), Stopped);
  }
  if (isWindowed(Id))
    admit(B, Id, Low, High);
  Hulls[Id].extend(B, Low, High);
}

void InspectorEmitter::lowerTouch(IRBuilderBase &B, Marker &Touch,
                                  Place Where) {
  const spwave_access &Info = S.Accesses[Touch.id()];
  Value *Low =
      B.CreatePtrToInt(Touch.value(InspectorSlice::Low), B.getInt64Ty());
  Value *High =
      B.CreatePtrToInt(Touch.value(InspectorSlice::High), B.getInt64Ty());
  int64_t Size = Touch.value(InspectorSlice::High)
                     ->getPointerOffsetFrom(Touch.value(InspectorSlice::Low),
                                            F.getDataLayout())
                     .value_or(0);
  // A row of indices. Whichever way the rows go, one of these is of use.
  if (Info.role == SPWAVE_INDEX && Size == 0)
    for (int64_t Offset : {-1024, 1024})
      emitPrefetch(B, Touch.value(InspectorSlice::Low), Offset);
  const Hull &H = Hulls[Touch.id()];
  bool Windowed = isWindowed(Touch.id());
  if (Where == Place::Invariant && Size > 0 && Info.role != SPWAVE_INDEX &&
      Info.role != SPWAVE_SCRATCH) {
    H.Low.set(B, Low);
    return H.High.set(B, High);
  }
  // Nearly every row extends the hull, so a branch would lose.
  bool InInnerLoop = Where == Place::InnerLoop;
  if (Windowed && !InInnerLoop && (Size > 0 || Info.role == SPWAVE_INDEX))
    return note(B, Touch.id(), Low, High);
  if (!Windowed && (Tiled || !InInnerLoop)) {
    Value *Any = Size > 0 ? B.getTrue() : B.CreateICmpSLT(Low, High);
    return H.extend(B, B.CreateSelect(Any, Low, B.getInt64(INT64_MAX)),
                    B.CreateSelect(Any, High, B.getInt64(INT64_MIN)));
  }
  // The hull lies within the window, and few accesses extend it.
  Value *Matters = B.CreateOr(B.CreateICmpSLT(Low, H.Low.get(B)),
                              B.CreateICmpSGT(High, H.High.get(B)));
  if (Size <= 0 && Info.role != SPWAVE_INDEX)
    Matters = B.CreateAnd(Matters, B.CreateICmpSLT(Low, High));
  // An address so high that its end wraps around is not within anything.
  else if (Info.role == SPWAVE_INDEX)
    Matters = B.CreateOr(Matters, B.CreateICmpSGT(Low, High));
  emitRarely(B, Matters, [&] { note(B, Touch.id(), Low, High); });
}

/// The edge is always stored, and counted only if it leads to another
/// iteration.
void InspectorEmitter::lowerEdge(IRBuilderBase &B, Marker &Edge) {
  Value *Count = Edges.get(B);
  emitRarely(
      B,
      B.CreateICmpEQ(
          Count,
          SPWAVE_FIELD(spwave_inspection, edge_capacity).load(B, Findings)),
      [&] {
        emitEscape(B,
                   B.CreateIsNull(SPWAVE_CALL(B, spwave_grow_edges, Findings)),
                   Stopped);
      });
  Value *Other = Edge.value(0);
  Value *Distance =
      B.CreateTrunc(B.CreateSub(Other, Iteration), B.getInt32Ty(), "distance");
  B.CreateStore(
      Distance,
      elementOf<int32_t>(
          B, SPWAVE_FIELD(spwave_inspection, edges).load(B, Findings), Count));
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
        .store(B, Findings, B.getInt64(Check.id() + 1));
  });
}

void InspectorEmitter::lowerAll(BasicBlock *Tally) {
  for (Marker *Touch : findMarkers(F, Marker::Touch)) {
    IRBuilder<> B(Touch);
    Work.add(B, Touch->value(InspectorSlice::Work));
  }
  batchMarkers(F, S.Accesses);
  DenseMap<Marker *, Place> Places;
  ControlFlow Flow(F);
  // A path that two ways share is copied, and the copies may differ.
  SmallVector<unsigned> Copies(S.Accesses.size());
  for (Marker *Touch : findMarkers(F, Marker::Touch))
    ++Copies[Touch->id()];
  for (Marker *Touch : findMarkers(F, Marker::Touch)) {
    Value *Object = Touch->value(InspectorSlice::Low);
    while (isFieldAddress(Object))
      Object = cast<Instruction>(Object)->getOperand(0);
    auto *Source = dyn_cast<Instruction>(Object);
    bool Stays = !Source || Source->getParent()->isEntryBlock();
    Places[Touch] = Stays && Copies[Touch->id()] == 1 ? Place::Invariant
                    : Flow.Loops.getLoopDepth(Touch->getParent()) > 1
                        ? Place::InnerLoop
                        : Place::Row;
  }
  IsLarge = count_if(make_first_range(Places), [&](Marker *Touch) {
              return isWindowed(Touch->id());
            }) > MaxInlineNotes;
  lowerMarkers(F, Marker::Touch, [&](IRBuilderBase &B, Marker &M) {
    lowerTouch(B, M, Places.at(&M));
  });
  lowerMarkers(F, Marker::Edge,
               [&](IRBuilderBase &B, Marker &M) { lowerEdge(B, M); });
  lowerMarkers(F, Marker::Check,
               [&](IRBuilderBase &B, Marker &M) { lowerCheck(B, M); });
  lowerMarkers(F, Marker::Next, [&](IRBuilderBase &B, Marker &M) {
    Call.tabulate(B, Iteration, M);
    if (Audited)
      emitEscape(B, B.CreateIsNotNull(Dirty.get(B)),
                 verdict(SPWAVE_LEAVES_DIRT, "leaves.dirt"));
  });
  lowerMarkers(F, Marker::Step, [&](IRBuilderBase &B, Marker &M) {
    emitEscape(B, B.CreateICmpUGE(M.value(0), Steps.get(B)), Stopped);
    Steps.add(B, B.CreateNeg(M.value(0)));
  });
  // The last iteration is the original loop's, and may leave as it likes.
  IRBuilder<> Leaving(BasicBlock::Create(F.getContext(), "leaves", &F));
  Value *IsLast = Leaving.CreateICmpEQ(
      Leaving.CreateAdd(Iteration, Leaving.getInt64(1)), Call.trips());
  Leaving.CreateCondBr(IsLast, Tally, ExitsEarly);
  lowerExits(F, Leaving.GetInsertBlock());
}

/// A shadow of the scratch array has a one for each element that is filled.
void InspectorEmitter::lowerAudits(IRBuilderBase &Entry) {
  HistogramWindow Shadow = HistogramWindow::open(
      Entry, SPWAVE_FIELD(spwave_inspection, shadow).load(Entry, Findings),
      Call.base(Audited->Resets.front()->Base));
  lowerMarkers(F, Marker::Audit, [&](IRBuilderBase &B, Marker &M) {
    Value *Mark = emitBin(B, M.value(0), Shadow, /*MayMiss=*/true);
    Value *Old =
        B.CreateZExt(B.CreateLoad(B.getInt8Ty(), Mark), B.getInt64Ty());
    B.CreateStore(B.getInt8(M.id()), Mark);
    Dirty.add(B, B.CreateSub(B.getInt64(M.id()), Old));
  });
  lowerExits(F, Stopped);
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
  for (size_t Id = 0; Id < Hulls.size(); ++Id)
    if (isInRegisters(Id))
      SPWAVE_CALL(B, spwave_record, Findings, B.getInt32(Id),
                  Hulls[Id].Low.get(B), Hulls[Id].High.get(B));
  SPWAVE_FIELD(spwave_inspection, steps_left).store(B, Findings, Steps.get(B));
  lowerAll(Tally);
  if (Audited) {
    B.SetInsertPoint(F.getEntryBlock().getTerminator());
    lowerAudits(B);
  }
  if (Tiled)
    return simplify(F);
  tidy(F);
  if (IsLarge && F.getInstructionCount() > MaxOptimizedSize)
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
