//===- Descriptor.cpp - A loop's static data ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/versioning/Descriptor.h"
#include "analysis/kernel/Verifier.h"
#include "transforms/ir/Abi.h"

#include "transforms/executor/Executor.h"
#include "transforms/inspector/InspectorPool.h"
#include "transforms/inspector/Inspectors.h"
#include "transforms/lowering/Frame.h"
#include "transforms/lowering/HistogramLowering.h"
#include "transforms/lowering/Record.h"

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

namespace {
/// A constant of one of the interface's structures, filled in by name.
template <typename Struct> class ConstantBuilder {
public:
  using Built = Struct;
  explicit ConstantBuilder(Module &M) : M(M) {}

  void set(Field F, Constant *Pointer) {
    Type *Ty = F.TypeIn(M.getContext());
    SPWAVE_ASSERT(Ty->isPointerTy(), "a number is given an address");
    Members[F.Offset] = Pointer ? Pointer : Constant::getNullValue(Ty);
  }
  void set(Field F, uint64_t Number) {
    auto *Ty = cast<IntegerType>(F.TypeIn(M.getContext()));
    Members[F.Offset] = ConstantInt::get(Ty, Number & Ty->getBitMask());
  }
  Constant *finish() const {
    Constant *All =
        ConstantStruct::getAnon(to_vector(make_second_range(Members)));
    const StructLayout &Layout =
        *M.getDataLayout().getStructLayout(cast<StructType>(All->getType()));
    SPWAVE_ASSERT(
        Layout.getSizeInBytes() == sizeof(Struct) &&
            equal(make_first_range(Members), Layout.getMemberOffsets()),
        "a descriptor lacks a member");
    return All;
  }

private:
  Module &M;
  std::map<size_t, Constant *> Members;
};
} // namespace

/// Sets a member in the ConstantBuilder that is named Fields.
#define SET(Member, Value)                                                     \
  Fields.set(SPWAVE_FIELD(decltype(Fields)::Built, Member), Value)

static uint32_t flagsOf(const Plan &P) {
  return (P.MayRollBack ? SPWAVE_MAY_ROLL_BACK : 0) |
         (P.Analysis.setsErrno() ? SPWAVE_SETS_ERRNO : 0) |
         (P.inspection() != ArrayPlan::Traced ? SPWAVE_SUMMARISED : 0) |
         (P.Analysis.mayNotEnd() ? SPWAVE_MAY_NOT_END : 0) |
         (P.hasNoDependences() ? SPWAVE_INDEPENDENT : 0) |
         (isa<TiledPlan>(P) ? SPWAVE_TILED : 0) |
         (P.Analysis.writesNothing() ? SPWAVE_WRITES_NOTHING : 0);
}

static Constant *emitTiling(Function &Parent, const TiledPlan &P,
                            const InspectorSlice &S, uint32_t RowBytes,
                            InspectorPool &Inspectors) {
  Module &M = *Parent.getParent();
  const auto *Closed = dyn_cast<AffinePlan>(&P);
  Steps Cut = P.steps() ? *P.steps() : Steps{nullptr, 0};
  HistogramPlan Bins = P.Histograms.value_or(HistogramPlan{0, SPWAVE_ADD});
  auto Fills = map_to_vector(Bins.Fills, [&](const HistogramPlan::Fill &Fill) {
    return spwave_fill{.array = S.arrayOf(Fill.Base),
                       .pitch = Fill.Pitch,
                       .low = Fill.Low,
                       .high = Fill.High};
  });
  ConstantBuilder<spwave_tiling> Fields(M);
  SET(cost, P.UnitCost);
  SET(pipelined, Cut.Pipelined);
  SET(skew, Cut.Skew);
  SET(row_lanes, Cut.RowLanes);
  SET(column_lanes, Cut.ColumnLanes);
  SET(row_bytes, RowBytes);
  SET(partial_bytes, M.getDataLayout().getTypeAllocSize(partialsType(P)));
  SET(num_histograms, P.basesOf(ArrayPlan::Histogram).size());
  SET(bin_bytes, Bins.Bytes);
  SET(bin_operation, Bins.Operation);
  SET(cursor_step, Bins.CursorStep);
  SET(num_fills, Fills.size());
  SET(num_tallies, P.tallies().size());
  SET(fills, Fills.empty() ? nullptr : emitTable(M, ArrayRef(Fills), "fills"));
  SET(bound,
      Closed ? Inspectors.intern(emitAffineChecks(Parent, *Closed)) : nullptr);
  SET(count,
      P.hasCursors() ? Inspectors.intern(emitCount(Parent, P)) : nullptr);
  return emitConstant(M, Fields.finish(), "tiling");
}

static Constant *emitHelpers(Module &M, ArrayRef<StampedHelper> Helpers) {
  auto Entries = map_to_vector(Helpers, [&](StampedHelper Helper) {
    ConstantBuilder<spwave_helper> Fields(M);
    SET(address, Helper.Body);
    SET(stamp, Helper.Stamp);
    return Fields.finish();
  });
  return emitConstant(M, ConstantStruct::getAnon(Entries), "helpers");
}

static Constant *emitPacking(Module &M, const Plan &P,
                             const PackedExecutor &Runs,
                             InspectorPool &Inspectors) {
  StructType *Environment = environmentType(P.K);
  const DataLayout &Sizes = M.getDataLayout();
  auto Inputs = map_to_vector(P.packing()->Inputs, [&](unsigned Index) {
    uint64_t Low = Sizes.getStructLayout(Environment)->getElementOffset(Index);
    return spwave_range{
        Low, Low + Sizes.getTypeStoreSize(Environment->getElementType(Index))};
  });
  ConstantBuilder<spwave_packing> Fields(M);
  for (auto [Form, Packer] : enumerate(Runs.Packers))
    Fields.set({"pack", offsetof(spwave_packing, pack) + Form * sizeof(void *),
                typeOf<void *>},
               Packer ? Inspectors.intern(Packer) : nullptr);
  SET(inputs, emitTable(M, ArrayRef(Inputs), "inputs"));
  SET(num_inputs, Inputs.size());
  return emitConstant(M, Fields.finish(), "packing");
}

static SmallVector<Constant *, 2> emitExecutors(Module &M, const Plan &P,
                                                const Executor &Runs,
                                                InspectorPool &Inspectors) {
  SmallVector<Constant *, 2> Entries;
  auto Add = [&](spwave_executor_kind Kind, Function *Body, Constant *Packing) {
    ConstantBuilder<spwave_executor> Fields(M);
    SET(kind, Kind);
    SET(run, Body);
    SET(packing, Packing);
    Entries.push_back(Fields.finish());
  };
  Add(SPWAVE_IN_PLACE, Runs.Body, nullptr);
  if (Runs.Packed)
    Add(SPWAVE_PACKED, Runs.Packed->Body,
        emitPacking(M, P, *Runs.Packed, Inspectors));
  return Entries;
}

static Constant *emitProperties(Module &M, const Plan &P) {
  auto Texts = map_to_vector(
      P.properties(), [&](StringRef Text) { return emitString(M, Text); });
  auto *Ty = ArrayType::get(PointerType::get(M.getContext(), 0), Texts.size());
  return ConstantArray::get(Ty, Texts);
}

static GlobalVariable *emitLoopState(Module &M, Constant *Info) {
  ConstantBuilder<spwave_loop> Fields(M);
  SET(min_trips, 1);
  SET(short_trips, uint64_t{0});
  SET(countdown, nullptr);
  SET(state, nullptr);
  SET(info, emitConstant(M, Info, "info"));
  Constant *Loop = Fields.finish();
  return new GlobalVariable(M, Loop->getType(), /*isConstant=*/false,
                            GlobalValue::InternalLinkage, Loop, "spwave.loop");
}

GlobalVariable *spwave::emitDescriptor(Function &Parent, const LoopName &Name,
                                       const Plan &P, const InspectorSlice &S,
                                       const Executor &Runs,
                                       ArrayRef<StampedHelper> Helpers,
                                       InspectorPool &Inspectors) {
  Module &M = *Parent.getParent();
  const auto *Tiles = dyn_cast<TiledPlan>(&P);
  auto InPlace = map_to_vector(P.InPlace, [&](auto Pair) {
    return spwave_array_pair{.written = S.arrayOf(Pair.first),
                             .read = S.arrayOf(Pair.second)};
  });
  Constant *Properties = emitProperties(M, P);
  // A rollback restores what the traced inspector reports.
  bool Traces = !Tiles || (P.MayRollBack && P.Inspector);
  ConstantBuilder<spwave_loop_info> Fields(M);
  SET(abi_version, SPWAVE_ABI_VERSION);
  SET(flags, flagsOf(P));
  SET(line, Name.Line);
  SET(copy, Name.Copy);
  SET(num_accesses, S.Accesses.size());
  SET(num_in_place, InPlace.size());
  SET(num_scalars, S.Scalars.size());
  SET(num_recurrences, P.Carried.Recurrences.size());
  SET(record_bytes, M.getDataLayout().getTypeAllocSize(Record(P).type()));
  SET(function, emitString(M, Name.Function));
  SET(file, emitString(M, Name.File));
  SET(accesses, emitTable(M, ArrayRef(S.Accesses), "accesses"));
  SET(in_place, emitTable(M, ArrayRef(InPlace), "in.place"));
  SET(properties, emitConstant(M, Properties, "properties"));
  SET(inspect, P.Inspector
                   ? Inspectors.intern(emitDirectInspector(Parent, P, S))
                   : nullptr);
  SET(trace,
      Traces ? Inspectors.intern(emitTracedInspector(Parent, P, S)) : nullptr);
  SET(inspect_row,
      S.Row.Body ? Inspectors.intern(emitRowInspector(Parent, P, S)) : nullptr);
  SET(fold, P.Carried.hasSerialPart() ? emitFold(Parent, P) : nullptr);
  SET(resume, P.runsToEnd() ? nullptr : emitResume(Parent, P));
  SET(tiling, Tiles ? emitTiling(Parent, *Tiles, S, Runs.RowBytes, Inspectors)
                    : nullptr);
  SmallVector<Constant *, 2> Executors = emitExecutors(M, P, Runs, Inspectors);
  SET(executors,
      emitConstant(M, ConstantStruct::getAnon(Executors), "executors"));
  SET(num_executors, Executors.size());
  SET(helpers, Helpers.empty() ? nullptr : emitHelpers(M, Helpers));
  SET(num_helpers, Helpers.size());
  return emitLoopState(M, Fields.finish());
}
