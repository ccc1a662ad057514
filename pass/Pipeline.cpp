//===- Pipeline.cpp - Takes each loop through the stages ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Pipeline.h"
#include "analysis/fp/SameBits.h"
#include "analysis/kernel/Verifier.h"
#include "analysis/plan/Plan.h"
#include "pass/Annotations.h"
#include "pass/LinkTime.h"
#include "pass/Remarks.h"
#include "pass/Selection.h"
#include "pass/StageDump.h"
#include "transforms/inspector/InspectorPool.h"
#include "transforms/normalize/Pinning.h"
#include "transforms/versioning/Announcements.h"
#include "transforms/versioning/Descriptor.h"
#include "transforms/versioning/LoopVersioning.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace spwave;

namespace {
struct Pipeline {
  Error runStages(Candidate &C, LoopSelector &Selector, SameBits &Rounding);
  void emit(Loop &L, const OutlinedLoop &Outlined, const Plan &P,
            const InspectorSlice &Inspector, const Pins &Pinned);
  bool run(Function &F);

  FunctionAnalysisManager &Analyses;
  const Options &Chosen;
  Compilation Around;
  /// If set, plans and refusals are printed there, and nothing is emitted.
  raw_ostream *Printer;
  bool HasRefusals = false;
  InspectorPool Inspectors = {};
  std::map<std::tuple<std::string, std::string, unsigned>, unsigned> Copies =
      {};
};
} // namespace

static LoopName nameOf(const Loop &L) {
  DebugLoc Start = L.getStartLoc();
  return {demangle(L.getHeader()->getParent()->getName()),
          Start ? Start->getFilename().str() : "", Start ? Start.getLine() : 0};
}

static std::string titleOf(const Loop &L) {
  LoopName Name = nameOf(L);
  return "loop in " + Name.Function +
         (Name.Line ? " at " + Name.File + ':' + utostr(Name.Line) : "");
}

/// Only the last stage changes the user's function, and it cannot refuse.
Error Pipeline::runStages(Candidate &C, LoopSelector &Selector,
                          SameBits &Rounding) {
  Function &F = *C.L.getHeader()->getParent();
  StageDump Dump(F, titleOf(C.L));

  // Select.
  if (Error E = Selector.checkEligible(C, Chosen))
    return E;
  Dump.selected(C);

  // Normalize.
  std::optional<Pins> Pinned;
  std::unique_ptr<Refusal> MayRoundOtherwise =
      takeRefusal(Rounding.choosePins(C.L).moveInto(Pinned));
  Expected<OutlinedLoop> Outlined =
      outlineLoop(C.L, Analyses.getResult<DominatorTreeAnalysis>(F),
                  C.Kind != LoopKind::Sparse, Pinned ? &*Pinned : nullptr);
  if (!Outlined)
    return Outlined.takeError();
  C.Normalized = true;
  const Kernel &K = Outlined->K;
  if (Error E = checkInnerLoopsWanted(K))
    return E;
  Dump.normalized(*Outlined);

  // Analyse.
  Expected<SmallVector<Access>> Accesses = collectAccesses(K);
  if (!Accesses)
    return Accesses.takeError();
  KernelAnalysis Analysis(K, *Accesses);
  Dump.analysed(Analysis);

  // Plan.
  PlanOrRefusal P = choosePlan(Analysis, Chosen.Planning);
  if (!P)
    return P.takeError();
  Dump.planned(**P);

  // Slice.
  Expected<InspectorSlice> Inspector = sliceInspector(**P);
  if (!Inspector)
    return Inspector.takeError();
  Dump.sliced(*Inspector);

  // A remedy for its rounding is of use only if nothing else is in the way.
  if (MayRoundOtherwise)
    return Error(std::move(MayRoundOtherwise));
  Selector.accept(C, K);
  if (Printer) {
    printDependences(**P, *Printer << titleOf(C.L) << '\n');
    return Error::success();
  }

  // Emit.
  emit(C.L, *Outlined, **P, *Inspector, *Pinned);
  Dump.emitted();
  return Error::success();
}

void Pipeline::emit(Loop &L, const OutlinedLoop &Outlined, const Plan &P,
                    const InspectorSlice &Inspector, const Pins &Pinned) {
  Function &F = *L.getHeader()->getParent();
  LoopName Name = nameOf(L);
  Name.Copy = Copies[{Name.Function, Name.File, Name.Line}]++;
  remarkTransformed(L, P, Name.Copy);
  SmallVector<StampedHelper> Helpers = stampHelpers(Pinned, Around, Analyses);
  pinOriginal(L, Pinned);
  Executor Runs = emitExecutor(F, P, L.getStartLoc());
  VersioningTargets Targets = {
      emitDescriptor(F, Name, P, Inspector, Runs, Helpers, Inspectors),
      isa<TiledPlan>(P), P.runsToEnd()};
  addStringMetadataToLoop(&L, TransformedTag, 1);
  versionLoop(L, Analyses.getResult<LoopAnalysis>(F),
              Analyses.getResult<DominatorTreeAnalysis>(F), Outlined, Inspector,
              Targets);
}

bool Pipeline::run(Function &F) {
  LoopSelector Selector(F, Analyses, Around.BeforeLinkTime);
  SameBits Rounding(Around, Analyses);
  bool Changed = false;
  while (std::optional<Candidate> C = Selector.next()) {
    std::unique_ptr<Refusal> Why =
        takeRefusal(runStages(*C, Selector, Rounding));
    if (Why && Selector.reject(*C, Why->reason())) {
      HasRefusals = true;
      if (Printer)
        *Printer << titleOf(C->L) << "\n  serial: " << Why->message() << '\n';
      else
        remarkRefused(C->L, *Why);
    } else if (!Why && !Printer) {
      Changed = true;
      Selector.invalidate();
    }
  }
  return Changed;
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

/// Returns whether it has changed \p M.
static bool runPipeline(Module &M, ModuleAnalysisManager &Analyses,
                        const Options &Chosen, Placement Place,
                        raw_ostream *Printer) {
  Compilation Around = Place.compilationOf(M);
  Options All =
      Around.BeforeLinkTime || Printer ? Chosen : takeOverAtLinkTime(M, Chosen);
  Pipeline Stages = {
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager(),
      All, Around, Printer};
  SmallVector<Function *> Original(make_pointer_range(M));
  bool Changed = false;
  for (Function *F : Printer ? Original : callersFirst(M))
    Changed |= Stages.run(*F);
  if (Around.BeforeLinkTime && !Printer)
    leaveForLinker(M, Chosen, Stages.HasRefusals);
  // Temporary functions leave declarations behind.
  for (Function &F : make_early_inc_range(reverse(M))) {
    if (&F == Original.back())
      break;
    if (F.isDeclaration() && F.use_empty())
      F.eraseFromParent();
  }
  SPWAVE_ASSERT(!M.getFunction(Marker::CalleeName), "a marker is left over");
  return Changed;
}

PreservedAnalyses SpWavePass::run(Module &M, ModuleAnalysisManager &Analyses) {
  if (!runPipeline(M, Analyses, Chosen, Place, nullptr))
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

PreservedAnalyses DependencePrinterPass::run(Module &M,
                                             ModuleAnalysisManager &Analyses) {
  runPipeline(M, Analyses, Chosen, Place, &OS);
  return PreservedAnalyses::all();
}
