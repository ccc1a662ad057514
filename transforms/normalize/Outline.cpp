//===- Outline.cpp - Turns a loop into a kernel ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/normalize/Outline.h"
#include "analysis/kernel/Verifier.h"

#include "analysis/kernel/Evolution.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/kernel/SourceNames.h"
#include "analysis/legality/Candidates.h"
#include "analysis/legality/Effects.h"
#include "analysis/legality/Invariance.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/LiveIns.h"
#include "transforms/normalize/Reductions.h"
#include "transforms/normalize/Steps.h"
#include "transforms/normalize/Summaries.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace spwave;

namespace {

/// Moves the blocks of a loop that no longer has exits into a new function.
class Extractor {
public:
  Extractor(LoopCopy &Copy, const Loop &L, PHINode &Iteration, bool Dense)
      : Copy(Copy), L(L), Iteration(Iteration),
        Preheader(&Copy.Body->getEntryBlock()), Outside{Dense} {
    for (Instruction &I : make_filter_range(*Preheader, IsaPred<AllocaInst>)) {
      Outside.Locals.insert(&I);
      if (!isa<Constant>(I.getOperand(0)))
        Outside.Passed.insert(I.getOperand(0));
    }
  }

  /// Also returns the inputs, as values of the prologue. \p Rounds may be null.
  std::pair<Kernel, SmallVector<Value *>> run(Value *Rounds,
                                              const Reductions &Found);

private:
  void endIteration(ArrayRef<PHINode *> Carried);
  void moveInto(Kernel &K);

  LoopCopy &Copy;
  const Loop &L;
  PHINode &Iteration;
  BasicBlock *Preheader;
  LiveInSet Outside;
};

} // namespace

/// Replaces the exits of \p L by markers, or by nothing if they are \p Counted.
static void closeExits(const Loop &L, ArrayRef<BasicBlock *> Counted,
                       LoopCopy &Copy) {
  SmallVector<BasicBlock *> Exits;
  L.getExitingBlocks(Exits);
  for (BasicBlock *Exiting : Exits) {
    auto *Branch = cast<BranchInst>(Exiting->getTerminator());
    bool StaysIfTrue = L.contains(Branch->getSuccessor(0));
    IRBuilder<> B(Branch);
    if (Value *Condition = Branch->getCondition();
        !is_contained(Counted, Exiting)) {
      unsigned Id = Copy.detourFrom(Exiting, L);
      // The loop's own test stays if its count is only a guess.
      if (!Id && Exits.size() == 1 && isa<CmpInst>(Condition)) {
        Copy.Detours.push_back(*takeRefusal(refuse(Reason::NoTripCount)));
        Id = Copy.Detours.size();
      }
      createMarker(B, Marker::ExitIf,
                   StaysIfTrue ? B.CreateNot(Condition) : Condition, Id);
    }
    Branch->getSuccessor(StaysIfTrue)->removePredecessor(Exiting);
    B.CreateBr(Branch->getSuccessor(!StaysIfTrue))
        ->copyMetadata(*Branch, {LLVMContext::MD_loop});
    Branch->eraseFromParent();
  }
  EliminateUnreachableBlocks(*L.getHeader()->getParent());
}

static void eraseDeadCode(const Loop &L) {
  for (BasicBlock *Block : to_vector(post_order(L.getHeader())))
    for (Instruction &I : make_early_inc_range(reverse(*Block)))
      if (!isa<PHINode>(I) && !I.hasMetadata(FixedTag) &&
          isInstructionTriviallyDead(&I))
        I.eraseFromParent();
}

void Extractor::endIteration(ArrayRef<PHINode *> Carried) {
  BasicBlock *Latch = L.getLoopLatch();
  Instruction *Back = Latch->getTerminator();
  IRBuilder<> B(Back);
  createMarker(B, Marker::Next, map_to_vector(Carried, [&](PHINode *Phi) {
                 return Phi->getIncomingValueForBlock(Latch);
               }));
  B.CreateRetVoid();
  Back->eraseFromParent();
}

void Extractor::moveInto(Kernel &K) {
  Function &F = *K.Body;
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "iteration", &F));
  ValueToValueMapTy Map;
  for (auto [Input, Arg] : zip(Outside.Passed, F.args()))
    if (!isa<Constant>(Input))
      Map[Input] = &Arg;
  for (Instruction *I : Outside.Repeated)
    Map[I] = B.Insert(I->clone(), I->getName());
  B.CreateBr(L.getHeader());
  for (auto [Phi, Arg] :
       zip(to_vector(make_pointer_range(L.getHeader()->phis())),
           drop_begin(F.args(), K.NumInputs))) {
    Arg.takeName(Phi);
    Phi->replaceAllUsesWith(&Arg);
    Phi->eraseFromParent();
  }
  F.splice(F.end(), Copy.Body.get(), std::next(Preheader->getIterator()),
           Copy.Body->end());
  for (Instruction &I : instructions(F))
    RemapInstruction(&I, Map, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  if (K.Rounds)
    K.Rounds = MapValue(K.Rounds, Map);
}

std::pair<Kernel, SmallVector<Value *>>
Extractor::run(Value *Rounds, const Reductions &Found) {
  SetVector<Value *> &Inputs = Outside.Passed;
  auto Carried =
      to_vector(make_pointer_range(drop_begin(L.getHeader()->phis())));
  Kernel K;
  for (PHINode *Phi : Carried) {
    Value *Start = Phi->getIncomingValueForBlock(Preheader);
    Inputs.insert(Start);
    K.Starts.push_back(find(Inputs, Start) - Inputs.begin());
    if (auto Known = Found.find(Phi); Known != Found.end())
      K.Reductions[K.Starts.size() - 1] = Known->second;
  }
  endIteration(Carried);
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (Block != L.getHeader() || !isa<PHINode>(I))
        for (Value *V : I.operand_values())
          if (L.isLoopInvariant(V))
            Outside.add(V);
  K.Dense = Outside.Dense;
  K.Rounds = Rounds;
  if (Rounds)
    Outside.add(Rounds);

  SmallVector<Type *> Parameters;
  for (Value *V : Inputs) {
    K.Names.push_back(sourceName(V, Copy.LiveIns));
    Parameters.push_back(V->getType());
  }
  Parameters.push_back(Iteration.getType());
  K.Names.emplace_back();
  for (auto [Phi, Start] : zip_equal(Carried, K.Starts)) {
    // A variable that is kept in memory is known by where it was loaded from.
    std::string Name = sourceName(Phi, Copy.LiveIns);
    K.Names.push_back(Name.empty() ? K.Names[Start] : Name);
    Parameters.push_back(Phi->getType());
  }
  K.NumInputs = Inputs.size();
  K.Body.reset(createFunction(
      *Copy.Body,
      FunctionType::get(Copy.Body->getReturnType(), Parameters, false),
      "spwave.kernel"));
  moveInto(K);
  return {std::move(K), Inputs.takeVector()};
}

/// The source name of the variable of \p L that equals the iteration's number.
static std::string iterationName(const Loop &L, const Kernel &K) {
  for (auto [Phi, Value] :
       zip(L.getHeader()->phis(), K.marker(Marker::State).values())) {
    auto *Narrowed = dyn_cast<TruncInst>(Value);
    if ((Narrowed ? Narrowed->getOperand(0) : Value.get()) != K.iteration())
      continue;
    if (std::string Name = sourceName(&Phi); !Name.empty())
      return Name;
  }
  return "t";
}

static bool isSelfContained(const Loop &L) {
  auto StaysInside = [&](Instruction &I) {
    // A local variable of the last iteration may be read after the loop.
    return !I.isLifetimeStartOrEnd() && all_of(I.users(), [&](User *U) {
      return L.contains(cast<Instruction>(U));
    });
  };
  return L.getExitBlock() && L.getExitingBlock() == L.getLoopLatch() &&
         !L.getExitBlock()->isEHPad() &&
         all_of(L.blocks(),
                [&](BasicBlock *Block) { return all_of(*Block, StaysInside); });
}

static bool hasHiddenReads(const Loop &L) {
  SmallSetVector<Value *, 32> Needed;
  auto NeedOperands = [&](Instruction &I) {
    Needed.insert(I.value_op_begin(), I.value_op_end());
  };
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (I.isTerminator() || I.mayHaveSideEffects() ||
          (Block == L.getHeader() && isa<PHINode>(I)))
        NeedOperands(I);
  for (size_t Done = 0; Done < Needed.size(); ++Done)
    if (auto *I = dyn_cast<Instruction>(Needed[Done]); I && L.contains(I))
      NeedOperands(*I);

  // A helper may load for just one member of its result.
  auto IsHidden = [&](Instruction &I) {
    auto *Source =
        isa<ExtractValueInst>(I) ? dyn_cast<Instruction>(I.getOperand(0)) : &I;
    return Source && Source->mayReadFromMemory() && !I.use_empty() &&
           !Needed.contains(&I);
  };
  return any_of(L.blocks(),
                [&](BasicBlock *Block) { return any_of(*Block, IsHidden); });
}

/// Refuses what would mean something else in another function or thread.
static Error checkPortable(const Kernel &K) {
  for (Instruction &I : instructions(*K.Body))
    for (Value *Operand : I.operand_values())
      if (auto *C = dyn_cast<Constant>(Operand);
          C && (C->isThreadDependent() || isa<BlockAddress>(C)))
        return refuse(Reason::Unsupported, &I,
                      "the address of a thread-local variable or a label");
  return Error::success();
}

Expected<OutlinedLoop>
spwave::outlineLoop(const Loop &Original,
                    const DominatorTree &OriginalDominators, bool SeemsDense,
                    const Pins *Chosen) {
  Expected<LoopCopy> Copy =
      copyLoop(Original, OriginalDominators, SeemsDense, Chosen);
  if (!Copy)
    return Copy.takeError();
  DominatorTree Dominators(*Copy->Body);
  LoopInfo Loops(Dominators);
  Loop *L = Loops.getLoopFor(Copy->header());
  if (!L || !L->getLoopLatch() || !L->getLoopPreheader())
    return refuse(Reason::NotSparse);
  Value *Valid = hoistInvariants(*Copy, *L, Dominators);

  unsigned NumPromoted = promoteScalars(*Copy, *L, Dominators);
  hoistTemporaries(*L);
  undoUpdateBranches(*L, Dominators, NumPromoted);
  Reductions Found = prepareReductions(*L);
  separateLastValues(*L, Found);
  bool Dense = false;
  TripCount Count;
  SmallVector<Value *, 2> Directions;
  PHINode *Iteration = nullptr;
  {
    Evolution Analysis(*Copy->Body, Dominators, Loops);
    InvarianceCache Varying(Analysis.SE);
    LoopKind Kind = classifyLoop(*L, Varying);
    Dense = Kind == LoopKind::Dense;
    if (!Dense && Kind != LoopKind::Sparse)
      return refuse(Reason::NotSparse);
    if (!Dense && Copy->Body->getInstructionCount() > 2 * Summariser::MaxSparse)
      return refuse(Reason::TooLarge);
    SCEVExpander Expander = makeExpander(Analysis.SE, "spwave");
    if (Dense) {
      Directions = findDirections(*L, Analysis.SE);
      Valid = countDirectedLoops(*L, Expander, Valid);
    }
    if (Error E =
            emitTripCount(*Copy, *L, Loops, Expander, Dense).moveInto(Count))
      return E;
    // A sanitizer would report a look back that turns out to be a wrong guess.
    bool ChecksAhead = Dense && !checksAddresses(*Copy->Body);
    Iteration =
        numberIterations(*Copy, *L, Expander, ChecksAhead ? &Valid : nullptr);
  }
  // Helpers and opaque calls give the copy exits that the original lacks.
  bool HasOneExit = L->getExitingBlock() != nullptr;
  closeExits(*L, Count.Counted, *Copy);
  eraseDeadCode(*L);
  auto [K, Inputs] =
      Extractor(*Copy, *L, *Iteration, Dense).run(Count.Rounds, Found);
  K.SelfContained = HasOneExit && !NumPromoted && isSelfContained(Original);
  K.HasHiddenReads = hasHiddenReads(Original);
  K.NumPromoted = NumPromoted;
  K.UnitCost = Count.UnitCost;
  for (auto [Index, Input] : enumerate(Inputs))
    if (is_contained(Directions, Input))
      K.Directions.push_back(Index);
  K.Names[K.NumInputs] = iterationName(Original, K);
  K.Detours = Copy->Detours;

  Instruction *End = Copy->Body->getEntryBlock().getTerminator();
  IRBuilder<> B(End);
  createMarker(B, Marker::Inputs,
               to_vector(concat<Value *>(
                   SmallVector{Count.Trips, Count.Size, Valid}, Inputs)));
  B.CreateRetVoid();
  End->eraseFromParent();
  if (Error E = checkPortable(K))
    return E;
  verifyKernel(K);
  return OutlinedLoop{std::move(*Copy), std::move(K)};
}
