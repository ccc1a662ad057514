//===- SpWavePass.cpp - The passes that the plugin registers --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/SpWavePass.h"

#include "analysis/PlanPrinter.h"
#include "pass/Candidate.h"
#include "pass/LinkTime.h"
#include "pass/Remarks.h"
#include "transforms/Announcements.h"
#include "transforms/Descriptor.h"
#include "transforms/Dispatch.h"
#include "transforms/Executor.h"
#include "transforms/InspectorPool.h"
#include "transforms/Pinning.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace spwave;

namespace {

/// Erases, on the way out, the declarations that temporary functions have added
/// to a module and no longer use.
class DeclarationSweeper {
public:
  explicit DeclarationSweeper(Module &M)
      : M(M), LastBefore(M.empty() ? nullptr : &M.getFunctionList().back()) {}

  ~DeclarationSweeper() {
    if (!LastBefore)
      return;
    for (Function &F : make_early_inc_range(
             make_range(std::next(LastBefore->getIterator()), M.end())))
      if (F.isDeclaration() && F.use_empty())
        F.eraseFromParent();
  }

private:
  Module &M;
  Function *LastBefore;
};

} // namespace

static LoopName nameOf(const Loop &L) {
  DebugLoc Start = L.getStartLoc();
  return {demangle(L.getHeader()->getParent()->getName()),
          Start ? Start->getFilename().str() : "", Start ? Start.getLine() : 0};
}

static void transform(Loop &L, const Candidate &C, const LoopName &Name,
                      const Compilation &Around, InspectorPool &Inspectors,
                      FunctionAnalysisManager &Analyses) {
  Function &F = *L.getHeader()->getParent();
  const Plan &P = *C.ThePlan;
  SmallVector<StampedHelper> Helpers = stampHelpers(C.Pinned, Around, Analyses);
  pinOriginal(L, C.Pinned);
  Executor Runs = emitExecutor(F, P, L.getStartLoc());
  DispatchTargets Targets = {
      emitDescriptor(F, Name, P, C.Inspector, Runs, Helpers, Inspectors),
      P.Tiled, P.RunsToEnd};
  addStringMetadataToLoop(&L, TransformedTag, 1);
  emitDispatch(L, Analyses.getResult<LoopAnalysis>(F),
               Analyses.getResult<DominatorTreeAnalysis>(F), *C.Outlined,
               C.Inspector, Targets);
}

/// A loop can inline the helper that walks a row only while that is untouched.
static SmallVector<Function *> callersFirst(Module &M) {
  CallGraph Calls(M);
  SmallPtrSet<CallGraphNode *, 32> Seen;
  SmallVector<Function *> Order;
  for (Function &Root : reverse(M))
    for (CallGraphNode *Node : post_order_ext(Calls[&Root], Seen))
      if (Function *F = Node->getFunction())
        Order.push_back(F);
  std::ranges::reverse(Order);
  return Order;
}

PreservedAnalyses SpWavePass::run(Module &M,
                                  ModuleAnalysisManager &ModuleAnalyses) {
  auto &Analyses =
      ModuleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(M)
          .getManager();
  DeclarationSweeper Sweeper(M);
  std::map<std::tuple<std::string, std::string, unsigned>, unsigned> Copies;
  InspectorPool Inspectors;
  Compilation Around = Place.compilationOf(M);
  Options All = Around.BeforeLinkTime ? Chosen : takeOverAtLinkTime(M, Chosen);
  bool HasLoops = false;
  auto Visit = [&](Loop &L, Expected<Candidate> C) {
    HasLoops = true;
    if (!C) {
      remarkRefused(L, C.takeError());
      return false;
    }
    LoopName Name = nameOf(L);
    Name.Copy = Copies[{Name.Function, Name.File, Name.Line}]++;
    remarkTransformed(L, *C->ThePlan, Name.Copy);
    transform(L, *C, Name, Around, Inspectors, Analyses);
    return true;
  };
  bool Changed = false;
  for (Function *F : callersFirst(M))
    Changed |= forEachCandidate(*F, Analyses, All, Around, Visit);
  if (Around.BeforeLinkTime)
    leaveForLinker(M, Chosen, HasLoops);
  if (!Changed)
    return PreservedAnalyses::all();
  // GlobalsAA survives anything short of being named.
  PreservedAnalyses Kept = PreservedAnalyses::none();
  Kept.abandon<GlobalsAA>();
  return Kept;
}

PreservedAnalyses AnnouncementPass::run(Module &M, ModuleAnalysisManager &) {
  return !Place.compilationOf(M).BeforeLinkTime && announceSandboxes(M)
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}

PreservedAnalyses
DependencePrinterPass::run(Module &M, ModuleAnalysisManager &ModuleAnalyses) {
  auto &Analyses =
      ModuleAnalyses.getResult<FunctionAnalysisManagerModuleProxy>(M)
          .getManager();
  DeclarationSweeper Sweeper(M);
  auto Visit = [&](Loop &L, Expected<Candidate> C) {
    LoopName Name = nameOf(L);
    OS << "loop in " << Name.Function;
    if (Name.Line)
      OS << " at " << Name.File << ':' << Name.Line;
    OS << '\n';
    if (C)
      printDependences(*C->ThePlan, OS);
    else
      OS << "  serial: " << toString(C.takeError()) << '\n';
    return false;
  };
  for (Function &F : M)
    forEachCandidate(F, Analyses, Chosen, Place.compilationOf(M), Visit);
  return PreservedAnalyses::all();
}
