//===- Summaries.cpp - Helpers that are not inlined -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/normalize/Summaries.h"

#include "analysis/kernel/ControlFlow.h"
#include "analysis/kernel/Cost.h"
#include "analysis/kernel/Evolution.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/Spans.h"
#include "analysis/kernel/Summary.h"
#include "analysis/legality/Effects.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace spwave;

/// A smaller helper is always inlined, and a larger one is not looked into.
static constexpr uint64_t MinSummarised = 50, MaxSummarised = 100'000;
/// As for a kernel's own local variables.
static constexpr uint64_t MaxFrameBytes = uint64_t{64} * 1024;

void spwave::dropExceptionHandling(Function &F) {
  for (BasicBlock &Block : F)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      changeToCall(Invoke);
  EliminateUnreachableBlocks(F);
  F.setPersonalityFn(nullptr);
}

Summariser::Summariser(Function &Copy, const Pins *Chosen, uint64_t MaxSize)
    : Copy(Copy), Chosen(Chosen), Total(inlinedSize(Copy)), MaxSize(MaxSize) {}

uint64_t Summariser::inlinedSize(Function &F) {
  // Recursion has no end.
  if (auto [Place, IsNew] = Sizes.try_emplace(&F, MaxSummarised); !IsNew)
    return Place->second;
  uint64_t Size = F.getInstructionCount();
  for (Instruction &I : make_filter_range(instructions(F), isHelperCall))
    Size += inlinedSize(*cast<CallBase>(I).getCalledFunction());
  return Sizes[&F] = std::min(Size, MaxSummarised);
}

/// A copy of \p Helper with all of its own helpers inlined, and no attributes
/// that promise anything.
static TemporaryFunction flatten(Function &Helper) {
  TemporaryFunction F(
      createFunction(Helper, Helper.getFunctionType(), "spwave.summary"));
  if (Helper.hasPersonalityFn())
    F->setPersonalityFn(Helper.getPersonalityFn());
  ValueToValueMapTy Map;
  cloneBody(Helper, *F, Map);
  for (bool Changed = true; std::exchange(Changed, false);) {
    dropExceptionHandling(*F);
    for (Instruction *Call : to_vector(make_pointer_range(
             make_filter_range(instructions(*F), isHelperCall)))) {
      InlineFunctionInfo Info;
      Info.UpdateProfile = false;
      Changed |= InlineFunction(*cast<CallBase>(Call), Info).isSuccess();
    }
    // Calls through pointers may have become direct ones.
    if (F->getInstructionCount() > MaxSummarised)
      return nullptr;
  }
  stripDebugInfo(*F);
  runPasses(*F, "lower-constant-intrinsics,sroa<preserve-cfg>,lower-switch,"
                "early-cse,mergereturn,loop-simplify");
  return F;
}

/// Whether \p F does nothing but compute and access memory, on any thread, and
/// keeps no pointer that it is passed.
static bool canRunAnywhere(Function &F, const LoopInfo &Loops) {
  uint64_t FrameBytes = 0;
  for (Instruction &I : instructions(F)) {
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && Local->isStaticAlloca() && !isTemporary(*Local) &&
        !mayEscape(Local))
      FrameBytes +=
          Local->getAllocationSize(I.getDataLayout())->getFixedValue();
    else if (!is_contained(
                 {Effect::Understood, Effect::Hint, Effect::SetsErrno},
                 effectOf(I)) ||
             (I.isTerminator() && !isa<BranchInst, ReturnInst>(I)) ||
             any_of(I.operand_values(), [](const Value *V) {
               return isa<Constant>(V) &&
                      cast<Constant>(V)->isThreadDependent();
             }))
      return false;
  }
  return FrameBytes <= MaxFrameBytes && !F.getReturnType()->isPointerTy() &&
         none_of(Loops.getLoopsInPreorder(),
                 std::mem_fn(&Loop::hasNoExitBlocks)) &&
         none_of(F.args(), [](Argument &Arg) {
           return Arg.getType()->isPointerTy() && mayEscape(&Arg);
         });
}

static Instruction *state(const Span &S, bool IsPassed) {
  IRBuilder<> B(S.At);
  AttrBuilder Attributes(B.getContext());
  Attributes.addAttribute(Attribute::NoUnwind)
      .addAttribute(Attribute::WillReturn)
      .addMemoryAttr(MemoryEffects::inaccessibleMemOnly());
  FunctionCallee Callee = S.At->getModule()->getOrInsertFunction(
      SummaryAccess::CalleeName,
      AttributeList::get(B.getContext(), AttributeList::FunctionIndex,
                         Attributes)
          .addParamAttribute(B.getContext(), {0},
                             capturesNothing(B.getContext())),
      B.getVoidTy(), B.getPtrTy(), B.getInt64Ty(), B.getInt1Ty(),
      B.getInt1Ty());
  return B.CreateCall(Callee,
                      {B.CreatePtrAdd(S.First->Pointer, B.getInt64(S.Offset)),
                       B.CreateZExt(S.Bytes, B.getInt64Ty()),
                       B.getInt1(S.First->Writes), B.getInt1(IsPassed)});
}

std::optional<Summariser::Summary> Summariser::summarise(Function &Helper) {
  if (Helper.isVarArg() ||
      any_of(Helper.args(),
             std::mem_fn(&Argument::hasPassPointeeByValueCopyAttr)))
    return std::nullopt;
  Summary Result = {flatten(Helper)};
  if (!Result.Body)
    return std::nullopt;
  Function &F = *Result.Body;
  ControlFlow Flow(F);
  if (!canRunAnywhere(F, Flow.Loops))
    return std::nullopt;
  Result.Cost = costOfIteration(F, Flow.Loops);
  Result.SetsErrno =
      is_contained(map_range(instructions(F), effectOf), Effect::SetsErrno);

  SmallVector<Access> All = accessesIn(F);
  SmallVector<const Access *> Shared;
  for (Access &A : All) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(A.Pointer, Objects, nullptr, /*MaxLookup=*/0);
    if (all_of(Objects, IsaPred<AllocaInst>))
      continue;
    if (Objects.size() != 1)
      return std::nullopt;
    A.Base = const_cast<Value *>(Objects.front());
    Shared.push_back(&A);
    auto *Global = dyn_cast<GlobalVariable>(A.Base);
    Result.NamesArrays |=
        !isa<Argument>(A.Base) &&
        !(Global && !A.Writes && (Global->isConstant() || A.Pointer == Global));
  }

  // The loops stay, since one that only computes may still never end.
  SmallVector<Instruction *> Kept;
  for (const Loop *L : Flow.Loops.getLoopsInPreorder())
    Kept.push_back(L->getLoopLatch()->getTerminator());
  SmallVector<Span> Spans = [&] {
    Evolution Values(F, Flow.Dominators, Flow.Loops);
    return findSpans(Shared, Values.SE);
  }();
  for (const Span &S : Spans)
    Kept.push_back(state(S, isa<Argument>(S.First->Base)));
  pruneToMarkers(F, Kept);
  return Result;
}

bool Summariser::keep(CallBase &Call) {
  Function &Helper = *Call.getCalledFunction();
  uint64_t Size = inlinedSize(Helper);
  bool IsForeign = Helper.isDeclarationForLinker();
  // Under fast-math, the original loop goes on to call a pinned copy.
  auto IsPinned = [&](const auto &Entry) {
    return Entry.first != Chosen->ByFunction.front().first &&
           any_of(make_second_range(Entry.second),
                  std::mem_fn(&Pin::InOriginal));
  };
  if (Size == MaxSummarised ||
      (!IsForeign && (Total <= MaxSparse || Size < MinSummarised ||
                      (Chosen && any_of(Chosen->ByFunction, IsPinned)))))
    return false;

  auto [Place, IsNew] = Known.try_emplace(&Helper);
  if (IsNew)
    Place->second = summarise(Helper);
  const std::optional<Summary> &Found = Place->second;
  if (!Found || (Found->NamesArrays && !IsForeign && Total <= MaxSize))
    return false;

  IRBuilder<> B(&Call);
  Call.setMetadata(
      SummarisedTag,
      MDNode::get(B.getContext(),
                  {ConstantAsMetadata::get(B.getInt64(Found->Cost)),
                   ConstantAsMetadata::get(B.getInt1(Found->SetsErrno))}));
  for (const Use &Arg : Call.args())
    if (Arg->getType()->isPointerTy())
      Call.addParamAttr(Arg.getOperandNo(), capturesNothing(B.getContext()));
  return true;
}

void Summariser::insertAll() {
  auto Calls = to_vector(
      make_pointer_range(make_filter_range(instructions(Copy), isSummarised)));
  for (Instruction *I : Calls) {
    auto *Call = cast<CallInst>(I);
    BasicBlock *Before = Call->getParent();
    BasicBlock *Own = SplitBlock(Before, Call);
    SplitBlock(Own, Call);
    Before->getTerminator()->setMetadata(SummaryTag,
                                         MDNode::get(Copy.getContext(), {}));
    IRBuilder<> B(Own->getTerminator());
    InlineFunctionInfo Info;
    InlineFunction(
        *B.CreateCall(Known.at(Call->getCalledFunction())->Body.get(),
                      to_vector_of<Value *>(Call->args())),
        Info, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
  }
  if (!Calls.empty())
    runPasses(Copy, "loop-simplify");
}
