//===- DeviceExecutor.cpp - The kernels of a loop -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/offload/DeviceExecutor.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Tables.h"
#include "transforms/lowering/Frame.h"
#include "transforms/offload/DeviceIteration.h"
#include "transforms/offload/LevelLoop.h"
#include "transforms/offload/Ptx.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace spwave;

static FunctionType *kernelType(const Function &Parent) {
  return Signature<spwave_kernel *>::get(Parent.getContext());
}

namespace {
/// Emits one item function.
class ItemEmitter {
public:
  ItemEmitter(Function &Parent, const OffloadPlan &Device,
              const InspectorSlice &S);

  /// Returns the size of a row's state.
  uint32_t emitRun();
  void emitPack();
  TemporaryFunction finish();

private:
  Value *listed(const Field &Table) {
    return elementOf<uint32_t>(B, Table.load(B, Launch), Item);
  }
  Value *loadListed(const Field &Table) {
    return B.CreateZExt(B.CreateLoad(B.getInt32Ty(), listed(Table)),
                        B.getInt64Ty());
  }
  void run(const Kernel &K, Value *Row, ArrayRef<Value *> More = {});
  uint32_t emitColumn();

  const OffloadPlan &Device;
  const InspectorSlice &S;
  IRBuilder<> B;
  TemporaryFunction F;
  Value *Launch, *Level, *Item, *Cursor;
  Frame Inputs;
};
} // namespace

static_assert(offsetof(spwave_launch, call) == 0);

ItemEmitter::ItemEmitter(Function &Parent, const OffloadPlan &Device,
                         const InspectorSlice &S)
    : Device(Device), S(S), B(beginFunction(Parent, "item", kernelType(Parent),
                                            {"launch", "level", "item"})),
      F(B.GetInsertBlock()->getParent()), Launch(F->getArg(0)),
      Level(F->getArg(1)), Item(F->getArg(2)),
      Cursor(emitVariable(B, B.getInt64Ty(), "cursor")),
      Inputs(Device.Host, B, Launch) {}

void ItemEmitter::run(const Kernel &K, Value *Row, ArrayRef<Value *> More) {
  SmallVector<Value *> Arguments = Inputs.arguments(B, Row);
  Value *Records = SPWAVE_FIELD(spwave_call, records).load(B, Launch);
  Arguments.append({Inputs.record(B, Records, Row), Launch, Cursor});
  append_range(Arguments, More);
  emitInline(B, *K.Body, Arguments);
}

uint32_t ItemEmitter::emitColumn() {
  RowCoroutine Code = makeDeviceCoroutine(Device, S);
  Value *Rows = SPWAVE_FIELD(spwave_call, rows).load(B, Launch);
  Value *State = B.CreateInBoundsGEP(Code.State, Rows, Item, "state");
  Value *Step =
      B.CreateSub(Level, B.CreateMul(Item, B.getInt64(Device.Cut->Skew)));
  emitIf(B, B.CreateIsNull(Step), [&] {
    B.CreateStore(B.getInt64(RowCoroutine::Fresh),
                  B.CreateStructGEP(Code.State, State, RowCoroutine::NextStep));
  });
  run(Code.Whole, Item, {State, B.CreateAdd(Step, B.getInt64(1))});
  return F->getDataLayout().getTypeAllocSize(Code.State);
}

uint32_t ItemEmitter::emitRun() {
  switch (Device.Items) {
  case SPWAVE_LISTED_ROWS:
    if (!Device.Packed.empty())
      B.CreateStore(loadListed(SPWAVE_FIELD(spwave_launch, starts)), Cursor);
    run(makeDeviceRow(Device, S),
        loadListed(SPWAVE_FIELD(spwave_launch, order)));
    return 0;
  case SPWAVE_ROWS:
    run(makeDeviceRow(Device, S), Item);
    return 0;
  case SPWAVE_STEPS: {
    Value *Steps = SPWAVE_FIELD(spwave_launch, steps).load(B, Launch);
    Value *Row = B.CreateUDiv(Item, Steps, "row");
    run(makeDeviceStep(Device, S), Row, B.CreateURem(Item, Steps));
    return 0;
  }
  case SPWAVE_COLUMNS:
    return emitColumn();
  }
  llvm_unreachable("unknown kind of item");
}

void ItemEmitter::emitPack() {
  const Field Starts = SPWAVE_FIELD(spwave_launch, starts);
  Value *Counts =
      B.CreateIsNull(SPWAVE_FIELD(spwave_launch, tape).load(B, Launch));
  B.CreateStore(B.CreateSelect(Counts, B.getInt64(0), loadListed(Starts)),
                Cursor);
  run(makeDevicePacker(Device, S),
      loadListed(SPWAVE_FIELD(spwave_launch, order)));
  emitIf(B, Counts, [&] {
    Value *Words = B.CreateUDiv(B.CreateLoad(B.getInt64Ty(), Cursor),
                                B.getInt64(SPWAVE_TAPE_PITCH));
    Words =
        B.CreateBinaryIntrinsic(Intrinsic::umin, Words, B.getInt64(UINT32_MAX));
    B.CreateStore(B.CreateTrunc(Words, B.getInt32Ty()), listed(Starts));
  });
}

TemporaryFunction ItemEmitter::finish() {
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "give.up", F.get()));
  B.CreateStore(B.getInt64(1),
                SPWAVE_FIELD(spwave_launch, gave_up).address(B, Launch),
                /*isVolatile=*/true);
  B.CreateRetVoid();
  lowerExits(*F, B.GetInsertBlock());

  // A device's module has none of the program's symbols.
  for (auto [Index, Base] : enumerate(S.Bases))
    if (auto *Global = dyn_cast<GlobalValue>(Base)) {
      convertUsersOfConstantsToInstructions(Global, F.get(),
                                            /*RemoveDeadConstants=*/false);
      B.SetInsertPoint(&F->getEntryBlock().front());
      Value *Table = SPWAVE_FIELD(spwave_call, bases).load(B, Launch);
      Value *Address = B.CreateLoad(
          B.getPtrTy(), elementOf<uintptr_t>(B, Table, B.getInt64(Index)));
      Global->replaceUsesWithIf(Address, [&](Use &U) {
        const auto *User = dyn_cast<Instruction>(U.getUser());
        return User && User->getFunction() == F.get();
      });
    }
  // This also takes out the loads that only led to those on the tape.
  tidy(*F);
  return std::move(F);
}

/// The host device has one thread, and serves only for tests.
static Function *emitHostKernel(Function &Parent, StringRef Role,
                                Function &Item) {
  IRBuilder<> B(beginFunction(Parent, Role, kernelType(Parent),
                              {"launch", "first", "end"}));
  Function *F = B.GetInsertBlock()->getParent();
  emitLevelLoop(B, Item,
                {B.getInt64(0), B.getInt64(1), [] {}, /*IsReversed=*/true});
  tidy(*F);
  keepRolled(*F);
  return F;
}

static Constant *emitUses(Module &M, const OffloadPlan &Device,
                          const InspectorSlice &S) {
  SmallVector<uint32_t> Uses;
  // An affine nest gives rows with no common base the null pointer.
  for (const Value *Base : S.Bases)
    Uses.push_back(
        Device.Used.contains(isa<ConstantPointerNull>(Base) ? nullptr : Base));
  Uses.push_back(Device.Used.contains(nullptr));
  return emitTable(M, ArrayRef(Uses), "uses");
}

Constant *spwave::emitDeviceExecutor(Function &Parent,
                                     const OffloadPlan &Device,
                                     const InspectorSlice &S) {
  Module &M = *Parent.getParent();
  ConstantBuilder<spwave_kernels> Fields(M);
  ItemEmitter Runner(Parent, Device, S);
  SPWAVE_SET(row_bytes, Runner.emitRun());
  TemporaryFunction Run = Runner.finish(), Pack;
  SmallVector<NamedItem, 2> Items = {{SPWAVE_RUN_KERNEL, Run.get()}};
  if (!Device.Packed.empty()) {
    ItemEmitter Packer(Parent, Device, S);
    Packer.emitPack();
    Pack = Packer.finish();
    Items.push_back({SPWAVE_PACK_KERNEL, Pack.get()});
  }
  SPWAVE_SET(items, Device.Items);
  SPWAVE_SET(skew, Device.Cut ? Device.Cut->Skew : 0);
  SPWAVE_SET(env_bytes, M.getDataLayout().getTypeAllocSize(
                            environmentType(Device.Host.K)));
  SPWAVE_SET(store_bytes, Device.StoreBytes);
  SPWAVE_SET(uses, emitUses(M, Device, S));
  SPWAVE_SET(ptx, emitString(M, compileToPtx(Items)));
  SPWAVE_SET(run, emitHostKernel(Parent, "device.run", *Run));
  SPWAVE_SET(pack,
             Pack ? emitHostKernel(Parent, "device.pack", *Pack) : nullptr);
  return emitConstant(M, Fields.finish(), "kernels");
}
