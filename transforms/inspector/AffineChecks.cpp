//===- AffineChecks.cpp - The checks of an affine nest --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/inspector/Inspectors.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/lowering/Evaluator.h"
#include "transforms/lowering/Frame.h"
#include "transforms/lowering/Record.h"

using namespace llvm;
using namespace spwave;

namespace {
/// From Low to High, both included.
struct Bounds {
  Value *Low, *High;
};

class SpanEmitter {
public:
  SpanEmitter(IRBuilderBase &B, Evaluator &Values) : B(B), Values(Values) {}

  Bounds span(ArrayRef<Interval> Ranges);
  /// With \p Injective, requires that different subscripts mean different
  /// bytes.
  Bounds span(const Shape &Dimensions, bool Injective);
  /// The most that \p L goes round.
  Value *trips(const Nest &N, const Loop &L) {
    return pick(Intrinsic::smax, span(N.Trips.at(&L)).High, B.getInt64(0));
  }
  Value *logBytes(const AffinePlan &P);

private:
  /// \p Earlier may be null.
  Value *pick(Intrinsic::ID Which, Value *Earlier, Value *Next) {
    return Earlier ? B.CreateBinaryIntrinsic(Which, Earlier, Next) : Next;
  }

  IRBuilderBase &B;
  Evaluator &Values;
};
} // namespace

Bounds SpanEmitter::span(ArrayRef<Interval> Ranges) {
  Bounds All = {};
  for (const Interval &Range : Ranges) {
    Bounds Own = {};
    for (const Polynomial &Low : Range.Lows)
      Own.Low = pick(Intrinsic::smax, Own.Low, Values.evaluate(Low));
    for (const Polynomial &High : Range.Highs)
      Own.High = pick(Intrinsic::smin, Own.High, Values.evaluate(High));
    All = {pick(Intrinsic::smin, All.Low, Own.Low),
           pick(Intrinsic::smax, All.High, Own.High)};
  }
  return All;
}

Bounds SpanEmitter::span(const Shape &Dimensions, bool Injective) {
  Bounds Bytes = span(Dimensions.front().Ranges), All = Bytes;
  struct Axis {
    Value *Stride, *Width, *Moves;
  };
  SmallVector<Axis> Axes;
  for (const Dimension &D : drop_begin(Dimensions)) {
    Value *Stride = Values.evaluate(D.Stride);
    Bounds Subscripts = span(D.Ranges);
    Value *First = Values.multiply(Stride, Subscripts.Low),
          *Last = Values.multiply(Stride, Subscripts.High);
    Bounds Own = {pick(Intrinsic::smin, First, Last),
                  pick(Intrinsic::smax, First, Last)};
    All = {B.CreateAdd(All.Low, Own.Low), B.CreateAdd(All.High, Own.High)};
    Axes.push_back({pick(Intrinsic::smax, Stride, B.CreateNeg(Stride)),
                    B.CreateSub(Own.High, Own.Low),
                    B.CreateICmpSLT(Subscripts.Low, Subscripts.High)});
  }
  if (!Injective)
    return All;
  // Which stride is the smaller may be known only now, as in a Fortran section.
  for (const Axis &Outer : Axes) {
    Value *Inside = B.CreateSub(Bytes.High, Bytes.Low);
    for (const Axis &Other : Axes)
      if (&Other != &Outer)
        Inside = B.CreateAdd(
            Inside, B.CreateSelect(B.CreateICmpSLE(Other.Stride, Outer.Stride),
                                   Other.Width, B.getInt64(0)));
    Values.require(B.CreateOr(B.CreateNot(Outer.Moves),
                              B.CreateICmpSGT(Outer.Stride, Inside)));
  }
  return All;
}

Value *SpanEmitter::logBytes(const AffinePlan &P) {
  Value *Total = B.getInt64(0);
  for (auto [Site, Each] : Record(P).entries()) {
    Value *Bytes = B.getInt64(Each);
    for (Loop *L = P.Analysis.Flow.Loops.getLoopFor(Site); L;
         L = L->getParentLoop())
      Bytes = Values.multiply(Bytes, trips(P.TheNest, *L));
    Total = B.CreateAdd(Total, Bytes);
    Values.requireWithin(Total, Nest::MaxValue);
  }
  return Total;
}

/// Repeats what the kernel does to compute \p V.
static Value *emitFromInputs(IRBuilderBase &B, Value *V, const Frame &Call) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return Call.base(V);
  Instruction *Copy = I->clone();
  for (Use &Operand : Copy->operands())
    Operand = emitFromInputs(B, Operand, Call);
  dropAssumptions(*Copy, {});
  Copy->setDebugLoc({});
  return B.Insert(Copy);
}

Function *spwave::emitAffineChecks(Function &Parent, const AffinePlan &P) {
  Instruction *Return = beginInspector(
      Parent, "bound",
      Signature<decltype(spwave_tiling::bound)>::get(Parent.getContext()),
      {"call", "extents", "shape"});
  IRBuilder<> B(Return);
  Function &F = *Return->getFunction();
  const Nest &N = P.TheNest;
  Frame Call(P, B, F.getArg(0));
  Evaluator Values(N, B, Call.inputs(), /*Row=*/nullptr, Call.trips());
  SpanEmitter Spans(B, Values);

  for (Symbol S = 0; S <= N.Model.parameters().size(); ++S)
    Values.requireWithin(Values.evaluate(Polynomial::of(NestModel::Trips + S)),
                         Polynomial::MaxParameter);
  for (const Nest::Limit &Limit : N.Limits) {
    Bounds Own = Spans.span(Limit.Value, /*Injective=*/false);
    Values.require(B.CreateICmpSGE(Own.Low, B.getInt64(Limit.Min)));
    Values.require(B.CreateICmpSLE(Own.High, B.getInt64(Limit.Max)));
  }
  for (auto [Index, Array] : enumerate(N.Arrays)) {
    Bounds Own = Spans.span(Array.Dimensions, Array.IsInjective);
    // The runtime reads a pointer at each stride from the lowest address.
    if (Value *Stride = B.getInt64(Array.PointerStride); Array.PointerStride) {
      Value *Gap = B.CreateSRem(
          B.CreateSub(B.getInt64(Array.FirstPointer), Own.Low), Stride);
      Own.Low =
          B.CreateAdd(Own.Low, B.CreateURem(B.CreateAdd(Gap, Stride), Stride));
    }
    Value *Base = B.CreatePtrToInt(Call.base(Array.Base), B.getInt64Ty());
    Value *Extent = elementOf<spwave_range>(B, F.getArg(1), B.getInt64(Index));
    SPWAVE_FIELD(spwave_range, low)
        .store(B, Extent, B.CreateAdd(Base, Own.Low));
    SPWAVE_FIELD(spwave_range, high)
        .store(B, Extent,
               B.CreateAdd(Base, B.CreateAdd(Own.High, B.getInt64(1))));
  }
  Value *Pitches =
      SPWAVE_FIELD(spwave_nest_shape, pitches).load(B, F.getArg(2));
  for (auto [Index, Array] : enumerate(P.ByRow)) {
    Value *Pitch = Values.evaluate(Array.Pitch);
    Values.multiply(Call.trips(), Pitch);
    B.CreateStore(Pitch, elementOf<int64_t>(
                             B, Pitches, B.getInt64(N.Arrays.size() + Index)));
  }
  for (auto [Condition, Wanted] : N.Guards)
    Values.require(B.CreateICmpEQ(
        B.CreateFreeze(emitFromInputs(B, Condition, Call)), B.getInt1(Wanted)));
  if (const std::optional<Steps> &Cut = N.Cut ? N.Cut : N.DeviceCut)
    SPWAVE_FIELD(spwave_nest_shape, steps)
        .store(B, F.getArg(2), Spans.trips(N, *Cut->Main));
  if (P.Carried.Logged)
    SPWAVE_FIELD(spwave_nest_shape, log_bytes)
        .store(B, F.getArg(2), Spans.logBytes(P));
  Return->setOperand(0, B.CreateZExt(Values.holds(), B.getInt32Ty()));
  runPasses(F, "early-cse");
  compileQuickly(F);
  return &F;
}
