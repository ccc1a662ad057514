//===- Annotations.cpp - Obeys spwave.h and the choice of functions -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Annotations.h"

#include "analysis/kernel/Refusal.h"
#include "transforms/ir/Abi.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace spwave;

/// Of loops. The first is also an attribute of functions.
static constexpr const char *ExcludedTag = "spwave.excluded",
                            *SelectedTag = "spwave.selected";

static SmallVector<CallBase *> callsOf(Module &M, StringRef Name) {
  SmallVector<CallBase *> Calls;
  if (Function *Marker = M.getFunction((Name + ".marker").str()))
    for (User *U : Marker->users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && Call->getCalledFunction() == Marker)
        Calls.push_back(Call);
  return Calls;
}

static bool callRuntime(Module &M, StringRef Marker, StringRef Entry) {
  SmallVector<CallBase *> Calls = callsOf(M, Marker);
  for (CallBase *Call : Calls) {
    Call->setCalledFunction(
        M.getOrInsertFunction(Entry, Call->getFunctionType()));
    Call->setDoesNotThrow();
  }
  return !Calls.empty();
}

static void tagAll(ArrayRef<Loop *> Loops, const char *Tag) {
  for (Loop *L : Loops)
    addStringMetadataToLoop(L, Tag, 1);
}

PreservedAnalyses AnnotationsPass::run(Module &M,
                                       ModuleAnalysisManager &ModuleAnalyses) {
  auto &Analyses =
      ModuleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(M)
          .getManager();
  auto LoopsOf = [&](Function &F) -> LoopInfo & {
    return Analyses.getResult<LoopAnalysis>(F);
  };
  bool Changed = false;
  if (hasRuntime(M)) {
    Changed |= callRuntime(M, "spwave_fix", "spwave_begin_promise");
    Changed |= callRuntime(M, "spwave_unfix", "spwave_end_promise");
    Changed |= callRuntime(M, "spwave_release_schedules", "spwave_clear_cache");
  }

  for (CallBase *Call : callsOf(M, "spwave_exclude_loop")) {
    Function &F = *Call->getFunction();
    if (Loop *L = LoopsOf(F).getLoopFor(Call->getParent()))
      tagAll(L->getLoopsInPreorder(), ExcludedTag);
    else
      M.getContext().diagnose(
          DiagnosticInfoUnsupported(F,
                                    "spwave_exclude_loop() does nothing here; "
                                    "move it into the body of the loop",
                                    Call->getDebugLoc(), DS_Warning));
    Changed = true;
  }
  for (CallBase *Call : callsOf(M, "spwave_exclude_function"))
    Call->getFunction()->addFnAttr(ExcludedTag);

  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (matchesName(Chosen.Skip, F))
      F.addFnAttr(ExcludedTag);
    bool Excluded = F.hasFnAttribute(ExcludedTag);
    if (!Excluded && !matchesName(Chosen.Only, F))
      continue;
    tagAll(LoopsOf(F).getLoopsInPreorder(),
           Excluded ? ExcludedTag : SelectedTag);
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

static bool isWithin(const Loop *L, const char *Tag) {
  return L &&
         (getBooleanLoopAttribute(L, Tag) || isWithin(L->getParentLoop(), Tag));
}

Error spwave::checkWanted(const Loop &L, const Options &Chosen) {
  const Function &F = *L.getHeader()->getParent();
  bool Selected = Chosen.Only.empty() || isWithin(&L, SelectedTag) ||
                  matchesName(Chosen.Only, F);
  return !Selected || F.hasFnAttribute(ExcludedTag) || isWithin(&L, ExcludedTag)
             ? refuse(Reason::Excluded)
             : Error::success();
}

Error spwave::checkInnerLoopsWanted(const Kernel &K) {
  for (const Instruction &I : instructions(*K.Body))
    if (findOptionMDForLoopID(I.getMetadata(LLVMContext::MD_loop), ExcludedTag))
      return refuse(Reason::Excluded, &I);
  return Error::success();
}
