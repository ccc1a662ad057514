//===- Pipeline.cpp - Takes each loop through the stages ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Pipeline.h"
#include "analysis/fp/SameBits.h"
#include "analysis/kernel/SourceNames.h"
#include "analysis/kernel/Verifier.h"
#include "analysis/plan/Plan.h"
#include "pass/Annotations.h"
#include "pass/LinkTime.h"
#include "pass/Planning.h"
#include "pass/Profile.h"
#include "pass/Remarks.h"
#include "pass/Selection.h"
#include "pass/Sites.h"
#include "pass/StageDump.h"
#include "transforms/inspector/InspectorPool.h"
#include "transforms/ir/Abi.h"
#include "transforms/normalize/Pinning.h"
#include "transforms/offload/DeviceExecutor.h"
#include "transforms/versioning/Announcements.h"
#include "transforms/versioning/Descriptor.h"
#include "transforms/versioning/LoopVersioning.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace spwave;

namespace {
/// The blocks of the function stay as they are until every loop is decided, so
/// its analyses are made once.
struct FunctionState {
  LoopSelector Selector;
  SameBits Rounding;
  std::vector<AcceptedLoop> Accepted = {};
  Verdicts Decided{};
};

/// Serves the functions of one module.
struct Pipeline {
  Error runStages(Candidate &C, FunctionState &State);
  void emit(Loop &L, OutlinedLoop &&Outlined, const Plan &P,
            const InspectorSlice &Inspector, const Pins &Pinned,
            FunctionState &State);
  /// These two return whether they have versioned any loop.
  bool rewrite(Function &F, const FunctionState &State);
  bool run(Function &F);

  FunctionAnalysisManager &Analyses;
  const Options &Chosen;
  Compilation Around;
  /// If set, plans and refusals are printed there, and nothing is emitted.
  raw_ostream *Printer;
  Profile Hotness;
  bool HasRefusals = false;
  SmallVector<uint64_t> Ids = {}; ///< Of the transformed loops.
  std::vector<MeasuredFunction> Measured = {};
  InspectorPool Inspectors = {};
  std::map<std::tuple<std::string, std::string, unsigned>, unsigned> Copies =
      {};
};
} // namespace

static std::string titleOf(const Loop &L) {
  LoopName Name = nameOf(L);
  return "loop in " + Name.Function +
         (Name.Line ? " at " + Name.File + ':' + utostr(Name.Line) : "");
}

/// The last stage cannot refuse.
Error Pipeline::runStages(Candidate &C, FunctionState &State) {
  Function &F = *C.L.getHeader()->getParent();
  StageDump Dump(F, titleOf(C.L));

  // Select.
  if (Error E = State.Selector.checkEligible(C, Chosen))
    return E;
  if (!Chosen.Profiles.empty() && Hotness.isCold(idOf(C.L)))
    return refuse(Reason::Cold);
  Dump.selected(C);

  // Normalize.
  std::optional<Pins> Pinned;
  std::unique_ptr<Refusal> MayRoundOtherwise =
      takeRefusal(State.Rounding.choosePins(C.L).moveInto(Pinned));
  Expected<OutlinedLoop> Outlined =
      outlineLoop(C.L, Analyses.getResult<DominatorTreeAnalysis>(F),
                  C.Kind != LoopKind::Sparse, Pinned ? &*Pinned : nullptr);
  if (!Outlined)
    return Outlined.takeError();
  const Kernel &K = Outlined->K;
  if (Error E = checkInnerLoopsWanted(K))
    return E;
  Dump.normalized(*Outlined);

  // Analyse, and plan.
  Expected<PlannedLoop> Planned = planLoop(*Outlined, Chosen.Planning, Dump);
  if (!Planned)
    return Planned.takeError();
  const Plan &P = *Planned->Chosen;
  Dump.planned(P);

  // Slice.
  Expected<InspectorSlice> Inspector = sliceInspector(P);
  if (!Inspector)
    return Inspector.takeError();
  Dump.sliced(*Inspector);

  // A remedy for its rounding is of use only if nothing else is in the way.
  if (MayRoundOtherwise)
    return Error(std::move(MayRoundOtherwise));
  State.Selector.accept(C, K);
  if (Printer) {
    printDependences(P, *Printer << titleOf(C.L) << '\n');
    return Error::success();
  }

  // Emit.
  emit(C.L, std::move(*Outlined), P, *Inspector, *Pinned, State);
  Dump.emitted();
  return Error::success();
}

/// Returns the loop's spwave_kernels, or null if it stays on the CPU.
static Constant *offload(const Loop &L, const Plan &P,
                         const InspectorSlice &Inspector,
                         const Compilation &Around) {
  Function &F = *L.getHeader()->getParent();
  Expected<OffloadPlan> Device = planOffload(P, FloatTarget(F, Around));
  if (!Device) {
    remarkNotOffloaded(L, *takeRefusal(Device.takeError()));
    return nullptr;
  }
  remarkOffloaded(L, *Device);
  return emitDeviceExecutor(F, *Device, Inspector);
}

void Pipeline::emit(Loop &L, OutlinedLoop &&Outlined, const Plan &P,
                    const InspectorSlice &Inspector, const Pins &Pinned,
                    FunctionState &State) {
  Function &F = *L.getHeader()->getParent();
  LoopName Name = nameOf(L);
  Name.Copy = Copies[{Name.Function, Name.File, Name.Line}]++;
  Name.Id = Ids.emplace_back(idOf(L));
  State.Decided[&L] = {Name, std::nullopt, methodOf(P)};
  remarkTransformed(L, P, Name.Copy);
  SmallVector<StampedHelper> Helpers = stampHelpers(Pinned, Around, Analyses);
  if (pinOriginal(L, Pinned)) {
    State.Selector.forget();
    State.Rounding.forget(F);
  }
  Executor Runs = emitExecutor(F, P, startOf(L));
  if (Chosen.Planning.Offloads)
    Runs.Kernels = offload(L, P, Inspector, Around);
  GlobalVariable *Descriptor =
      emitDescriptor(F, Name, P, Inspector, Runs, Helpers, Inspectors);
  addStringMetadataToLoop(&L, TransformedTag, 1);
  bool RunsToEnd = P.runsToEnd();
  State.Accepted.push_back({&L, std::move(Outlined), Descriptor,
                            isa<TiledPlan>(P), RunsToEnd, Inspector.Bases,
                            Inspector.Scalars});
}

bool Pipeline::rewrite(Function &F, const FunctionState &State) {
  std::optional<MeasuredFunction> Probed;
  if (Chosen.Measures && !Printer && !Around.BeforeLinkTime &&
      hasRuntime(*F.getParent()))
    Probed = findSites(F, State.Decided, Chosen.Advises, Analyses);
  for (const AcceptedLoop &Each : State.Accepted) {
    VersionedLoop Ends = versionLoop(Each);
    if (!Probed)
      continue;
    Site &Own =
        *std::ranges::find(Probed->Sites, Each.L->getHeader(), &Site::Header);
    Own.Start = Ends.Start;
    Own.Bypass = Ends.Bypass;
  }
  if (Probed)
    Measured.push_back(std::move(*Probed));
  if (State.Accepted.empty())
    return false;
  dropInferredAttributes(F);
  StageDump::versioned(F);
  Analyses.invalidate(F, PreservedAnalyses::none());
  return true;
}

bool Pipeline::run(Function &F) {
  FunctionState State = {{F, Analyses, Around.BeforeLinkTime},
                         {Around, Analyses}};
  while (std::optional<Candidate> C = State.Selector.next()) {
    std::unique_ptr<Refusal> Why = takeRefusal(runStages(*C, State));
    if (Why && Chosen.Measures)
      State.Decided[&C->L] = {nameOf(C->L), *Why};
    if (!Why || !State.Selector.reject(*C, Why->reason()))
      continue;
    HasRefusals = true;
    if (Printer)
      *Printer << titleOf(C->L) << "\n  serial: " << Why->message() << '\n';
    else
      remarkRefused(C->L, *Why);
  }
  return rewrite(F, State);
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
      All, Around, Printer,
      Profile(M, Around.BeforeLinkTime ? std::vector<std::string>()
                                       : All.Profiles)};
  // A function's analyses can see this only if it has been made.
  Analyses.getResult<ProfileSummaryAnalysis>(M);
  SmallVector<Function *> Original(make_pointer_range(M));
  bool Changed = false;
  for (Function *F : Printer ? Original : callersFirst(M))
    Changed |= Stages.run(*F);
  Stages.Hotness.checkFreshness(M, Stages.Ids);
  if (!Stages.Ids.empty())
    emitIdNote(M, Stages.Ids);
  // Probes come last, so that they change no decision.
  if (!Stages.Measured.empty()) {
    instrument(M, Stages.Measured);
    Changed = true;
  }
  if (Around.BeforeLinkTime && !Printer) {
    leaveForLinker(M, Chosen, Stages.HasRefusals);
    Changed = true;
  }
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
