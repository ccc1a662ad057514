//===- Generated.cpp - Functions that SpWave creates ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/ir/Generated.h"

#include "analysis/kernel/ControlFlow.h"
#include "transforms/ir/Emit.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace spwave;

/// Whether \p A says how to compile a function, and not what the function does.
static bool isInherited(Attribute A) {
  static constexpr std::array Kinds = {
      Attribute::FnRetThunkExtern,   Attribute::MinSize,
      Attribute::NoImplicitFloat,    Attribute::NoRedZone,
      Attribute::NullPointerIsValid, Attribute::OptimizeForSize,
      Attribute::SafeStack,          Attribute::SanitizeAddress,
      Attribute::SanitizeHWAddress,  Attribute::SanitizeMemTag,
      Attribute::ShadowCallStack,    Attribute::SpeculativeLoadHardening,
      Attribute::StackAlignment,     Attribute::StackProtect,
      Attribute::StackProtectReq,    Attribute::StackProtectStrong,
      Attribute::StrictFP,           Attribute::UWTable,
      Attribute::VScaleRange};
  static constexpr std::array Prefixes = {"aarch64-jump-table-hardening",
                                          "branch-protection-",
                                          "branch-target-enforcement",
                                          "frame-pointer",
                                          "guarded-control-stack",
                                          "indirect-tls-seg-refs",
                                          "no-builtin",
                                          "no-jump-tables",
                                          "no-stack-arg-probe",
                                          "no-trapping-math",
                                          "patchable-function-",
                                          "probe-stack",
                                          "ptrauth-",
                                          "reciprocal-estimates",
                                          "sign-return-address",
                                          "split-stack",
                                          "stack-probe-size",
                                          "stack-protector-",
                                          "stackrealign",
                                          "target-",
                                          "tune-cpu",
                                          "use-soft-float",
                                          "zero-call-used-regs"};
  if (!A.isStringAttribute())
    return is_contained(Kinds, A.getKindAsEnum());
  StringRef Kind = A.getKindAsString();
  return Kind.contains("fp-math") || Kind.ends_with("vector-width") ||
         any_of(Prefixes, [&](StringRef Own) { return Kind.starts_with(Own); });
}

Function *spwave::createFunction(Function &Parent, FunctionType *Type,
                                 const Twine &Name) {
  Function *F = Function::Create(Type, GlobalValue::InternalLinkage, Name,
                                 Parent.getParent());
  for (Attribute A :
       make_filter_range(Parent.getAttributes().getFnAttrs(), isInherited))
    F->addFnAttr(A);
  F->addFnAttr(GeneratedTag);
  F->setDoesNotThrow();
  return F;
}

Instruction *spwave::beginFunction(Function &Parent, StringRef Role,
                                   FunctionType *Type,
                                   ArrayRef<StringRef> Parameters) {
  Function *F =
      createFunction(Parent, Type,
                     GlobalValue::dropLLVMManglingEscape(Parent.getName()) +
                         ".spwave." + Role);
  for (auto [Arg, Name] : zip_equal(F->args(), Parameters))
    Arg.setName(Name);
  IRBuilder<> B(BasicBlock::Create(F->getContext(), "entry", F));
  return F->getReturnType()->isVoidTy()
             ? B.CreateRetVoid()
             : B.CreateRet(Constant::getNullValue(F->getReturnType()));
}

Instruction *spwave::beginInspector(Function &Parent, StringRef Role,
                                    FunctionType *Type,
                                    ArrayRef<StringRef> Parameters) {
  Instruction *Return = beginFunction(Parent, Role, Type, Parameters);
  Return->getFunction()->removeFnAttr(Attribute::SanitizeAddress);
  Return->getFunction()->removeFnAttr(Attribute::SanitizeHWAddress);
  return Return;
}

/// Lets a debugger show the loop's body as its own function, inlined there.
void spwave::adoptBody(IRBuilderBase &B, Function &Parent,
                       const DebugLoc &Location) {
  Function &F = *B.GetInsertBlock()->getParent();
  DISubprogram *Source = Parent.getSubprogram();
  if (!Source || !Source->getUnit())
    return B.SetCurrentDebugLocation({});
  DIFile *File = Location ? Location->getFile() : Source->getFile();
  unsigned Line = Location ? Location.getLine() : Source->getLine();
  DIBuilder Info(*F.getParent(), /*AllowUnresolved=*/false, Source->getUnit());
  DISubprogram *Own = Info.createFunction(
      File, F.getName(), "", File, Line,
      Info.createSubroutineType(Info.getOrCreateTypeArray({})), Line,
      DINode::FlagArtificial,
      DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit |
          DISubprogram::SPFlagOptimized);
  Info.finalizeSubprogram(Own);
  F.setSubprogram(Own);
  B.SetCurrentDebugLocation(DILocation::get(F.getContext(), Line, 0, Own));
}

void spwave::cloneBody(Function &From, Function &To, ValueToValueMapTy &Map) {
  for (auto [Old, New] : zip(From.args(), To.args()))
    Map.insert({&Old, &New});
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock &Block : From)
    Map[&Block] = Blocks.emplace_back(CloneBasicBlock(&Block, Map, "", &To));
  remapInstructionsInBlocks(Blocks, Map);
}

Kernel spwave::cloneKernel(const Kernel &K, ValueToValueMapTy &Map,
                           ArrayRef<Type *> Extra) {
  SmallVector<Type *> Parameters(K.Body->getFunctionType()->params());
  append_range(Parameters, Extra);
  Function *Copy = createFunction(
      *K.Body, FunctionType::get(K.Body->getReturnType(), Parameters, false),
      K.Body->getName());
  cloneBody(*K.Body, *Copy, Map);
  Kernel Result = {TemporaryFunction(Copy), K.NumInputs, K.Starts, K.Names,
                   K.NumPromoted};
  Result.NumSupplied = K.NumSupplied;
  return Result;
}

Marker *spwave::createMarker(IRBuilderBase &B, Marker::Kind Kind,
                             ArrayRef<Value *> Values, unsigned Id) {
  AttrBuilder Attributes(B.getContext());
  Attributes.addAttribute(Attribute::NoUnwind)
      .addAttribute(Attribute::WillReturn)
      .addMemoryAttr(MemoryEffects::inaccessibleMemOnly());
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Marker::CalleeName, FunctionType::get(B.getVoidTy(), /*isVarArg=*/true),
      AttributeList::get(B.getContext(), AttributeList::FunctionIndex,
                         Attributes));
  SmallVector<Value *> Arguments = {B.getInt32(Kind), B.getInt32(Id)};
  append_range(Arguments, Values);
  return cast<Marker>(B.CreateCall(Callee, Arguments));
}

void spwave::lowerMarkers(Function &F, Marker::Kind Kind,
                          function_ref<void(IRBuilderBase &, Marker &)> Emit) {
  for (Marker *M : findMarkers(F, Kind)) {
    IRBuilder<> B(M);
    Emit(B, *M);
    M->eraseFromParent();
  }
}

void spwave::lowerExits(Function &F, BasicBlock *Target) {
  lowerMarkers(F, Marker::ExitIf, [&](IRBuilderBase &B, Marker &Exit) {
    emitEscape(B, Exit.value(0), Target);
  });
}

void spwave::eraseMarkers(Function &F, ArrayRef<Marker::Kind> Kinds) {
  for (Marker::Kind Kind : Kinds)
    for (Marker *M : findMarkers(F, Kind))
      M->eraseFromParent();
}

// The pass managers are our own. The compiler's may skip a pass, and would keep
// results for functions that are about to go.
void spwave::runPasses(Function &F, StringRef Pipeline) {
  LoopAnalysisManager ForLoops;
  FunctionAnalysisManager ForFunctions;
  CGSCCAnalysisManager ForCycles;
  ModuleAnalysisManager ForModules;
  PassBuilder Builder;
  Builder.registerModuleAnalyses(ForModules);
  Builder.registerFunctionAnalyses(ForFunctions);
  Builder.registerLoopAnalyses(ForLoops);
  Builder.crossRegisterProxies(ForLoops, ForFunctions, ForCycles, ForModules);
  FunctionPassManager Passes;
  cantFail(Builder.parsePassPipeline(Passes, Pipeline));
  Passes.run(F, ForFunctions);
}

static void cleanUp(Function &F, StringRef Combiner) {
  if (!F.getSubprogram())
    stripDebugInfo(F);
  runPasses(F,
            ("sroa,early-cse<memssa>," + Combiner +
             "simplifycfg,loop-mssa(licm<allowspeculation>),adce,simplifycfg")
                .str());
}

void spwave::simplify(Function &F) {
  cleanUp(F, "instcombine<no-verify-fixpoint>,");
}

void spwave::tidy(Function &F) { cleanUp(F, ""); }

void spwave::keepScalar(Function &F) {
  F.addFnAttr(Attribute::NoImplicitFloat);
  keepRolled(F);
}

void spwave::keepRolled(Function &F) {
  ControlFlow Flow(F);
  for (Loop *L : Flow.Loops.getLoopsInPreorder())
    L->setLoopAlreadyUnrolled();
}

void spwave::compileQuickly(Function &F) {
  F.removeFnAttr(Attribute::MinSize);
  F.removeFnAttr(Attribute::OptimizeForSize);
  F.addFnAttr(Attribute::NoInline);
  F.addFnAttr(Attribute::OptimizeNone);
}
