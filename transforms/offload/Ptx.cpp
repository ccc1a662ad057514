//===- Ptx.cpp - Kernels for NVIDIA's GPUs --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/offload/Ptx.h"
#include "analysis/kernel/Accesses.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/Verifier.h"
#include "transforms/offload/LevelLoop.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace spwave;

static constexpr StringLiteral Nvptx = "nvptx64-nvidia-cuda";

static const Target *findNvptx() {
  Triple Name(Nvptx);
  std::string Ignored;
  return TargetRegistry::lookupTarget("", Name, Ignored);
}

bool spwave::canCompileToPtx() { return findNvptx(); }

/// Each product and sum then gets a rounding mode, which forbids fusing them.
static std::unique_ptr<TargetMachine> makeGpuMachine() {
  TargetOptions Options;
  Options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(findNvptx()->createTargetMachine(
      TripleArgument(Nvptx), "sm_70", "+ptx60", Options, std::nullopt));
}

/// The copy has none of the host's attributes, so it keeps denormals, and its
/// quotients and roots are rounded correctly.
static Function *importItem(Function &Item, Module &Into) {
  Function *Copy = Function::Create(Item.getFunctionType(),
                                    GlobalValue::InternalLinkage, "", Into);
  ValueToValueMapTy Map;
  for (auto [Old, New] : zip_equal(Item.args(), Copy->args()))
    Map[&Old] = &New;
  for (Instruction &I : instructions(Item))
    if (auto *Call = dyn_cast<CallInst>(&I)) {
      Function *Callee = Call->getCalledFunction();
      Map[Callee] =
          Into.getOrInsertFunction(Callee->getName(), Callee->getFunctionType())
              .getCallee();
    }
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(Copy, &Item, Map, CloneFunctionChangeType::DifferentModule,
                    Returns);
  Copy->setAttributes({});
  for (Instruction &I : make_early_inc_range(instructions(*Copy))) {
    I.setMetadata(LLVMContext::MD_loop, nullptr);
    if (auto *Fence = dyn_cast<IntrinsicInst>(&I);
        Fence && Fence->getIntrinsicID() == Intrinsic::arithmetic_fence) {
      Fence->replaceAllUsesWith(Fence->getOperand(0));
      Fence->eraseFromParent();
    }
  }
  return Copy;
}

/// Spares the GPU the test of which memory each address is in.
static void useGlobalMemory(Function &F) {
  constexpr unsigned Global = 1;
  for (Instruction &I : instructions(F))
    if (Value *Address = getLoadStorePointerOperand(&I);
        Address && !mayBeLocal(Address))
      I.setOperand(isa<StoreInst>(I),
                   IRBuilder<>(&I).CreateAddrSpaceCast(
                       Address, PointerType::get(F.getContext(), Global)));
}

static void addKernel(Module &M, const NamedItem &Source) {
  TemporaryFunction Item(importItem(*Source.Item, M));
  Function *F = Function::Create(
      Item->getFunctionType(), GlobalValue::ExternalLinkage, Source.Kernel, M);
  F->setCallingConv(CallingConv::PTX_Kernel);
  F->setConvergent();
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "entry", F));
  B.SetInsertPoint(B.CreateRetVoid());
  auto Read = [&](Intrinsic::ID Register) {
    return B.CreateZExt(B.CreateIntrinsic(B.getInt32Ty(), Register, {}),
                        B.getInt64Ty());
  };
  Value *Width = Read(Intrinsic::nvvm_read_ptx_sreg_ntid_x);
  Value *First =
      B.CreateMul(Read(Intrinsic::nvvm_read_ptx_sreg_ctaid_x), Width);
  Value *Thread = B.CreateAdd(First, Read(Intrinsic::nvvm_read_ptx_sreg_tid_x));
  Value *Threads =
      B.CreateMul(Read(Intrinsic::nvvm_read_ptx_sreg_nctaid_x), Width);
  emitLevelLoop(B, *Item, {Thread, Threads, [&] { emitBlockBarrier(B); }});
  useGlobalMemory(*F);
}

static void optimizeFor(TargetMachine &Machine, Module &M) {
  LoopAnalysisManager ForLoops;
  FunctionAnalysisManager ForFunctions;
  CGSCCAnalysisManager ForCycles;
  ModuleAnalysisManager ForModules;
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.LoopInterleaving = false;
  PassBuilder Builder(&Machine, Tuning);
  Builder.registerModuleAnalyses(ForModules);
  Builder.registerCGSCCAnalyses(ForCycles);
  Builder.registerFunctionAnalyses(ForFunctions);
  Builder.registerLoopAnalyses(ForLoops);
  Builder.crossRegisterProxies(ForLoops, ForFunctions, ForCycles, ForModules);
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(M, ForModules);
}

/// The back end would turn `x > -0.0 ? x : -0.0` into a maximum, which may give
/// the other zero. It leaves a choice between integers alone.
static void selectBits(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Type *Ty = I.getType();
    if (!isa<SelectInst>(I) || !Ty->isFPOrFPVectorTy())
      continue;
    IRBuilder<> B(&I);
    Type *Bits = Ty->getWithNewType(B.getIntNTy(Ty->getScalarSizeInBits()));
    Value *IfTrue = B.CreateBitCast(I.getOperand(1), Bits),
          *IfFalse = B.CreateBitCast(I.getOperand(2), Bits);
    I.replaceAllUsesWith(
        B.CreateBitCast(B.CreateSelect(I.getOperand(0), IfTrue, IfFalse), Ty));
    I.eraseFromParent();
  }
}

std::string spwave::compileToPtx(ArrayRef<NamedItem> Items) {
  std::unique_ptr<TargetMachine> Machine = makeGpuMachine();
  Module M("spwave", Items.front().Item->getContext());
  M.setTargetTriple(TripleArgument(Nvptx));
  M.setDataLayout(Machine->createDataLayout());
  for (const NamedItem &Each : Items)
    addKernel(M, Each);
  SPWAVE_ASSERT(!verifyModule(M, &errs()), "a device's module is broken");
  optimizeFor(*Machine, M);
  for (Function &F : M)
    selectBits(F);

  SmallString<0> Text;
  raw_svector_ostream Stream(Text);
  legacy::PassManager Passes;
  Machine->addPassesToEmitFile(Passes, Stream, nullptr,
                               CodeGenFileType::AssemblyFile);
  Passes.run(M);
  return Text.str().str();
}
