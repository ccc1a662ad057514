//===- LinkTime.cpp - Leaves a module's loops for the linker --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/LinkTime.h"

#include "analysis/kernel/Summary.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace spwave;

static constexpr StringLiteral OptionsName = "spwave.options",
                               WarningName = "spwave.warning";

void spwave::leaveForLinker(Module &M, const Options &Chosen, bool HasLoops) {
  LLVMContext &Context = M.getContext();
  if (!Chosen.Text.empty())
    M.getOrInsertNamedMetadata(OptionsName)
        ->addOperand(MDNode::get(Context, MDString::get(Context, Chosen.Text)));
  for (Function &F : M)
    if (!F.isDeclarationForLinker())
      F.addFnAttr(DefinitionTag);
  if (!HasLoops || M.getNamedGlobal(WarningName))
    return;
  Constant *Text = ConstantDataArray::getString(
      Context, "SpWave leaves loops serial under -flto, unless lld links them; "
               "add -fuse-ld=lld");
  auto *Warning =
      new GlobalVariable(M, Text->getType(), /*isConstant=*/true,
                         GlobalValue::WeakODRLinkage, Text, WarningName);
  Warning->setVisibility(GlobalValue::HiddenVisibility);
  Warning->setComdat(M.getOrInsertComdat(WarningName));
  Warning->setSection(".gnu.warning");
  appendToCompilerUsed(M, Warning);
}

Options spwave::takeOverAtLinkTime(Module &M, const Options &Own) {
  if (GlobalVariable *Warning = M.getNamedGlobal(WarningName)) {
    removeFromUsedLists(M, [&](Constant *Used) { return Used == Warning; });
    Warning->removeDeadConstantUsers();
    Warning->eraseFromParent();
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
