//===- Descriptor.cpp - A loop's static data ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/versioning/Descriptor.h"

#include "transforms/executor/Executor.h"
#include "transforms/inspector/InspectorPool.h"
#include "transforms/inspector/Inspectors.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Tables.h"
#include "transforms/lowering/Frame.h"
#include "transforms/lowering/HistogramLowering.h"
#include "transforms/lowering/Record.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace spwave;

static uint32_t flagsOf(const Plan &P) {
  return (P.MayRollBack ? SPWAVE_MAY_ROLL_BACK : 0) |
         (P.Analysis.setsErrno() ? SPWAVE_SETS_ERRNO : 0) |
         (P.inspection() != ArrayPlan::Traced ? SPWAVE_SUMMARISED : 0) |
         (P.Analysis.mayNotEnd() ? SPWAVE_MAY_NOT_END : 0) |
         (P.hasNoDependences() ? SPWAVE_INDEPENDENT : 0) |
         (isa<TiledPlan>(P) ? SPWAVE_TILED : 0) |
         (P.StepLoops.empty() ? 0 : SPWAVE_HAS_STEPS) |
         (P.skipsRows() ? SPWAVE_SKIPS_ROWS : 0) |
         (P.Updates.empty() ? 0 : SPWAVE_ONLY_UPDATES) |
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
  SPWAVE_SET(cost, P.UnitCost);
  SPWAVE_SET(pipelined, Cut.Pipelined);
  SPWAVE_SET(skew, Cut.Skew);
  SPWAVE_SET(row_lanes, Cut.RowLanes);
  SPWAVE_SET(column_lanes, Cut.ColumnLanes);
  SPWAVE_SET(row_bytes, RowBytes);
  SPWAVE_SET(partial_bytes,
             M.getDataLayout().getTypeAllocSize(partialsType(P)));
  SPWAVE_SET(num_histograms, P.basesOf(ArrayPlan::Histogram).size());
  SPWAVE_SET(bin_bytes, Bins.Bytes);
  SPWAVE_SET(bin_operation, Bins.Operation);
  SPWAVE_SET(cursor_step, Bins.CursorStep);
  SPWAVE_SET(num_fills, Fills.size());
  SPWAVE_SET(num_tallies, P.tallies().size());
  SPWAVE_SET(fills,
             Fills.empty() ? nullptr : emitTable(M, ArrayRef(Fills), "fills"));
  SPWAVE_SET(bound, Closed
                        ? Inspectors.intern(emitAffineChecks(Parent, *Closed))
                        : nullptr);
  SPWAVE_SET(count, P.hasCursors() ? Inspectors.intern(emitCount(Parent, P))
                                   : nullptr);
  return emitConstant(M, Fields.finish(), "tiling");
}

static Constant *emitHelpers(Module &M, ArrayRef<StampedHelper> Helpers) {
  auto Entries = map_to_vector(Helpers, [&](StampedHelper Helper) {
    ConstantBuilder<spwave_helper> Fields(M);
    SPWAVE_SET(address, Helper.Body);
    SPWAVE_SET(stamp, Helper.Stamp);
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
  SPWAVE_SET(inputs, emitTable(M, ArrayRef(Inputs), "inputs"));
  SPWAVE_SET(num_inputs, Inputs.size());
  return emitConstant(M, Fields.finish(), "packing");
}

static SmallVector<Constant *, 2> emitExecutors(Module &M, const Plan &P,
                                                const Executor &Runs,
                                                InspectorPool &Inspectors) {
  SmallVector<Constant *, 2> Entries;
  auto Add = [&](spwave_executor_kind Kind, Function *Body, Constant *Packing) {
    ConstantBuilder<spwave_executor> Fields(M);
    SPWAVE_SET(kind, Kind);
    SPWAVE_SET(run, Body);
    SPWAVE_SET(packing, Packing);
    SPWAVE_SET(kernels, Kind == SPWAVE_DEVICE ? Runs.Kernels : nullptr);
    Entries.push_back(Fields.finish());
  };
  Add(SPWAVE_IN_PLACE, Runs.Body, nullptr);
  if (Runs.Packed)
    Add(SPWAVE_PACKED, Runs.Packed->Body,
        emitPacking(M, P, *Runs.Packed, Inspectors));
  if (Runs.Kernels)
    Add(SPWAVE_DEVICE, nullptr, nullptr);
  return Entries;
}

static Constant *emitProperties(Module &M, const Plan &P) {
  auto Texts = map_to_vector(
      P.properties(), [&](StringRef Text) { return emitString(M, Text); });
  auto *Ty = ArrayType::get(PointerType::get(M.getContext(), 0), Texts.size());
  return ConstantArray::get(Ty, Texts);
}

/// Returns spwave_loop_info::module, which the first loop emits.
static GlobalVariable *moduleState(Function &Parent) {
  constexpr StringLiteral Name = "spwave.loaded";
  Module &M = *Parent.getParent();
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  IRBuilder<> B(M.getContext());
  auto *State = new GlobalVariable(
      M, B.getPtrTy(), /*isConstant=*/false, GlobalValue::InternalLinkage,
      ConstantPointerNull::get(B.getPtrTy()), Name);
  Function *Destructor = createFunction(
      Parent, FunctionType::get(B.getVoidTy(), /*isVarArg=*/false),
      "spwave.unload");
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "entry", Destructor));
  SPWAVE_CALL(B, spwave_unload_module, State);
  B.CreateRetVoid();
  // The program's own destructors come first, since they may have loops.
  appendToGlobalDtors(M, Destructor, /*Priority=*/101);
  return State;
}

static GlobalVariable *emitLoopState(Module &M, Constant *Info) {
  ConstantBuilder<spwave_loop> Fields(M);
  SPWAVE_SET(min_trips, 1);
  SPWAVE_SET(short_trips, uint64_t{0});
  SPWAVE_SET(countdown, nullptr);
  SPWAVE_SET(state, nullptr);
  SPWAVE_SET(info, emitConstant(M, Info, "info"));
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
  SPWAVE_SET(abi_version, SPWAVE_ABI_VERSION);
  SPWAVE_SET(flags, flagsOf(P));
  SPWAVE_SET(line, Name.Line);
  SPWAVE_SET(copy, Name.Copy);
  SPWAVE_SET(id, Name.Id);
  SPWAVE_SET(module, moduleState(Parent));
  SPWAVE_SET(num_accesses, S.Accesses.size());
  SPWAVE_SET(num_in_place, InPlace.size());
  SPWAVE_SET(num_scalars, S.Scalars.size());
  SPWAVE_SET(num_recurrences, P.Carried.Recurrences.size());
  SPWAVE_SET(num_carried, P.K.numCarried());
  SPWAVE_SET(num_bases, S.Bases.size());
  SPWAVE_SET(env_bytes, worksOnCopies(P, S)
                            ? M.getDataLayout()
                                  .getTypeAllocSize(environmentType(P.K))
                                  .getFixedValue()
                            : 0);
  SPWAVE_SET(record_bytes,
             M.getDataLayout().getTypeAllocSize(Record(P).type()));
  SPWAVE_SET(function, emitString(M, Name.Function));
  SPWAVE_SET(file, emitString(M, Name.File));
  SPWAVE_SET(accesses, emitTable(M, ArrayRef(S.Accesses), "accesses"));
  SPWAVE_SET(in_place, emitTable(M, ArrayRef(InPlace), "in.place"));
  SPWAVE_SET(properties, emitConstant(M, Properties, "properties"));
  SPWAVE_SET(inspect, P.Inspector
                          ? Inspectors.intern(emitDirectInspector(Parent, P, S))
                          : nullptr);
  SPWAVE_SET(trace, Traces
                        ? Inspectors.intern(emitTracedInspector(Parent, P, S))
                        : nullptr);
  SPWAVE_SET(replay, S.Replay.Body ? Inspectors.intern(emitReplay(Parent, P, S))
                                   : nullptr);
  SPWAVE_SET(audit, P.audited().empty()
                        ? nullptr
                        : Inspectors.intern(emitAudit(Parent, P, S)));
  SPWAVE_SET(inspect_row,
             S.Row.Body ? Inspectors.intern(emitRowInspector(Parent, P, S))
                        : nullptr);
  SPWAVE_SET(fold, P.Carried.hasSerialPart() ? emitFold(Parent, P) : nullptr);
  SPWAVE_SET(resume, P.runsToEnd() ? nullptr : emitResume(Parent, P));
  SPWAVE_SET(tiling,
             Tiles ? emitTiling(Parent, *Tiles, S, Runs.RowBytes, Inspectors)
                   : nullptr);
  SmallVector<Constant *, 2> Executors = emitExecutors(M, P, Runs, Inspectors);
  SPWAVE_SET(executors,
             emitConstant(M, ConstantStruct::getAnon(Executors), "executors"));
  SPWAVE_SET(num_executors, Executors.size());
  SPWAVE_SET(helpers, Helpers.empty() ? nullptr : emitHelpers(M, Helpers));
  SPWAVE_SET(num_helpers, Helpers.size());
  return emitLoopState(M, Fields.finish());
}

void spwave::emitIdNote(Module &M, ArrayRef<uint64_t> Ids) {
  constexpr StringLiteral Owner = SPWAVE_NOTE_OWNER;
  LLVMContext &Context = M.getContext();
  std::array<uint32_t, 3> Header = {
      Owner.size() + 1, static_cast<uint32_t>(Ids.size() * sizeof(uint64_t)),
      SPWAVE_NOTE_IDS};
  std::string Padded = Owner.str();
  Padded.resize(alignTo(Owner.size() + 1, 4));
  GlobalVariable *Note = emitConstant(
      M,
      ConstantStruct::getAnon(
          {ConstantDataArray::get(Context, Header),
           ConstantDataArray::getString(Context, Padded, /*AddNull=*/false),
           ConstantDataArray::get(Context, Ids)},
          /*Packed=*/true),
      "ids");
  Note->setSection(".note.spwave");
  Note->setAlignment(Align(4));
  // A sanitizer would put a gap after it.
  GlobalValue::SanitizerMetadata Unchecked;
  Unchecked.NoAddress = Unchecked.NoHWAddress = true;
  Note->setSanitizerMetadata(Unchecked);
  appendToCompilerUsed(M, Note);
}
