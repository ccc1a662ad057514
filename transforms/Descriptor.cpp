//===- Descriptor.cpp - A loop's static data ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/Descriptor.h"

#include "transforms/Binning.h"
#include "transforms/InspectorPool.h"
#include "transforms/Measure.h"
#include "transforms/Record.h"
#include "transforms/Resume.h"
#include "transforms/Survey.h"
#include "transforms/Trace.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace spwave;

static GlobalVariable *emitConstant(Module &M, Constant *Contents,
                                    const Twine &Name) {
  auto *Global = new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Contents,
                                    "spwave." + Name);
  Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return Global;
}

static Constant *emitString(Module &M, StringRef Text) {
  return emitConstant(M, ConstantDataArray::getString(M.getContext(), Text),
                      "text");
}

/// Emits structures that hold no pointers, as they lie in the compiler's
/// memory.
template <typename T>
static Constant *emitTable(Module &M, ArrayRef<T> Entries, const Twine &Name) {
  static_assert(std::has_unique_object_representations_v<T> &&
                sizeof(T) % 4 == 0);
  StringRef Bytes(reinterpret_cast<const char *>(Entries.data()),
                  Entries.size() * sizeof(T));
  GlobalVariable *Table =
      emitConstant(M,
                   ConstantDataArray::getRaw(Bytes, Bytes.size() / 4,
                                             Type::getInt32Ty(M.getContext())),
                   Name);
  Table->setAlignment(Align::Of<T>());
  return Table;
}

static uint32_t flagsOf(const Plan &P) {
  return (P.MayAbandon ? SPWAVE_MAY_ABANDON : 0) |
         (P.SetsErrno ? SPWAVE_SETS_ERRNO : 0) |
         (P.inspection() != ArrayPlan::Traced ? SPWAVE_SUMMARISED : 0) |
         (P.isUnlinked() ? SPWAVE_UNLINKED : 0) | (P.Tiled ? SPWAVE_TILED : 0) |
         (P.writesNothing() ? SPWAVE_WRITES_NOTHING : 0);
}

static Constant *orNull(Module &M, Constant *Pointer) {
  return Pointer
             ? Pointer
             : Constant::getNullValue(PointerType::getUnqual(M.getContext()));
}

/// The members of spwave_tiling, in order.
static Constant *emitTiling(Function &Parent, const Plan &P, const Sketch &S,
                            uint32_t RowBytes, InspectorPool &Inspectors) {
  Module &M = *Parent.getParent();
  IRBuilder<> B(M.getContext());
  Steps Cut = P.steps() ? *P.steps() : Steps{nullptr, 0};
  BinPlan Bins = P.Bins.value_or(BinPlan{0, SPWAVE_ADD});
  auto Fills = map_to_vector(Bins.Fills, [&](const BinPlan::Fill &Fill) {
    return spwave_fill{S.arrayOf(Fill.Base), Fill.Pitch, Fill.Low, Fill.High};
  });
  Constant *Tiling = ConstantStruct::getAnon({
      B.getInt32(P.Cost),
      B.getInt32(Cut.Pipelined),
      B.getInt32(Cut.Skew),
      B.getInt32(Cut.RowLanes),
      B.getInt32(Cut.ColumnLanes),
      B.getInt32(RowBytes),
      B.getInt32(M.getDataLayout().getTypeAllocSize(partialsType(P))),
      B.getInt32(P.basesOf(ArrayPlan::Binned).size()),
      B.getInt32(Bins.Bytes),
      B.getInt32(Bins.Operation),
      ConstantInt::getSigned(B.getInt32Ty(), Bins.CursorStep),
      B.getInt32(Fills.size()),
      orNull(M,
             Fills.empty() ? nullptr : emitTable(M, ArrayRef(Fills), "fills")),
      orNull(M, P.Closed ? Inspectors.intern(emitMeasure(Parent, P)) : nullptr),
      orNull(M, Bins.CursorStep ? Inspectors.intern(emitCount(Parent, P))
                                : nullptr),
  });
  return emitConstant(M, Tiling, "tiling");
}

static Constant *emitHelpers(Module &M, ArrayRef<StampedHelper> Helpers) {
  auto Entries = map_to_vector(Helpers, [](StampedHelper Helper) {
    return ConstantStruct::getAnon({Helper.Body, Helper.Stamp});
  });
  return emitConstant(M, ConstantStruct::getAnon(Entries), "helpers");
}

GlobalVariable *spwave::emitDescriptor(Function &Parent, const LoopName &Name,
                                       const Plan &P, const Sketch &S,
                                       const Executor &Runs,
                                       ArrayRef<StampedHelper> Helpers,
                                       InspectorPool &Inspectors) {
  Module &M = *Parent.getParent();
  IRBuilder<> B(M.getContext());
  auto InPlace = map_to_vector(P.InPlace, [&](auto Pair) {
    return spwave_array_pair{S.arrayOf(Pair.first), S.arrayOf(Pair.second)};
  });
  auto Properties = map_to_vector(P.Verified.properties(), [&](StringRef Text) {
    return emitString(M, Text);
  });

  // An undo log restores what the trace reports.
  bool Traces = !P.Tiled || (P.MayAbandon && !P.Closed);
  // The members of spwave_loop_info and spwave_loop, in order.
  Constant *Info = ConstantStruct::getAnon({
      B.getInt32(SPWAVE_ABI_VERSION),
      B.getInt32(flagsOf(P)),
      B.getInt32(Name.Line),
      B.getInt32(Name.Copy),
      B.getInt32(S.Accesses.size()),
      B.getInt32(InPlace.size()),
      B.getInt32(S.Scalars.size()),
      B.getInt32(P.Carried.Recurrences.size()),
      B.getInt64(M.getDataLayout().getTypeAllocSize(Record(P).type())),
      emitString(M, Name.Function),
      emitString(M, Name.File),
      emitTable(M, ArrayRef(S.Accesses), "accesses"),
      emitTable(M, ArrayRef(InPlace), "in.place"),
      emitConstant(
          M,
          ConstantArray::get(ArrayType::get(B.getPtrTy(), Properties.size()),
                             Properties),
          "properties"),
      orNull(M,
             P.Closed ? nullptr : Inspectors.intern(emitSurvey(Parent, P, S))),
      orNull(M, Traces ? Inspectors.intern(emitTrace(Parent, P, S)) : nullptr),
      orNull(M, P.RunsToEnd ? nullptr : emitResume(Parent, P)),
      orNull(M, P.Tiled ? emitTiling(Parent, P, S, Runs.RowBytes, Inspectors)
                        : nullptr),
      emitConstant(
          M, ConstantStruct::getAnon({B.getInt64(SPWAVE_IN_PLACE), Runs.Body}),
          "executors"),
      B.getInt64(1),
      orNull(M, Helpers.empty() ? nullptr : emitHelpers(M, Helpers)),
      B.getInt64(Helpers.size()),
  });
  Constant *Loop = ConstantStruct::getAnon(
      {B.getInt64(1), ConstantPointerNull::get(B.getPtrTy()),
       emitConstant(M, Info, "info")});
  return new GlobalVariable(M, Loop->getType(), /*isConstant=*/false,
                            GlobalValue::InternalLinkage, Loop, "spwave.loop");
}
