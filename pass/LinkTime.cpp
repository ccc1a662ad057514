//===- LinkTime.cpp - Leaves a module's loops for the linker --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/LinkTime.h"

#include "analysis/kernel/Summary.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace spwave;

static constexpr StringLiteral OptionsName = "spwave.options",
                               WarningName = "spwave.warning",
                               WarnsIfCalled = "dontcall-warn";

/// Adds a function whose call of itself the code generator will warn of.
static void addWarning(Module &M) {
  IRBuilder<> B(M.getContext());
  Function *Warning =
      Function::Create(FunctionType::get(B.getVoidTy(), /*isVarArg=*/false),
                       GlobalValue::WeakODRLinkage, WarningName, M);
  Warning->setVisibility(GlobalValue::HiddenVisibility);
  Warning->setComdat(M.getOrInsertComdat(WarningName));
  Warning->addFnAttr(Attribute::NoInline);
  Warning->addFnAttr(Attribute::OptimizeNone);
  Warning->addFnAttr(WarnsIfCalled,
                     "loops stay serial under -flto, unless lld links them and "
                     "loads SpWave; give it SpWave's flags and -fuse-ld=lld");
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Warning));
  B.CreateCall(Warning);
  B.CreateRetVoid();
  appendToCompilerUsed(M, Warning);
}

void spwave::leaveForLinker(Module &M, const Options &Chosen, bool HasLoops) {
  LLVMContext &Context = M.getContext();
  if (!Chosen.Text.empty())
    M.getOrInsertNamedMetadata(OptionsName)
        ->addOperand(MDNode::get(Context, MDString::get(Context, Chosen.Text)));
  for (Function &F : M)
    if (!F.isDeclarationForLinker())
      F.addFnAttr(DefinitionTag);
  if (HasLoops && !M.getFunction(WarningName))
    addWarning(M);
}

Options spwave::takeOverAtLinkTime(Module &M, const Options &Own) {
  // Analyses may still know of the function, so it is left to GlobalDCE.
  if (Function *Warning = M.getFunction(WarningName);
      Warning && !Warning->isDeclaration()) {
    removeFromUsedLists(M, [&](Constant *Used) { return Used == Warning; });
    Warning->removeFnAttr(WarnsIfCalled);
    Warning->setComdat(nullptr);
    Warning->setLinkage(GlobalValue::InternalLinkage);
  }
  std::string Text = Own.Text;
  if (NamedMDNode *Stored = M.getNamedMetadata(OptionsName)) {
    for (const MDNode *Entry : Stored->operands())
      Text += ";" + cast<MDString>(Entry->getOperand(0))->getString().str();
    Stored->eraseFromParent();
  }
  Expected<Options> All = parseOptions(Text);
  if (All)
    return std::move(*All);
  M.getContext().emitError(toString(All.takeError()));
  return Own;
}
