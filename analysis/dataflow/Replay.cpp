//===- Replay.cpp - The part of a loop that finds indices -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/dataflow/Replay.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

static auto accessesTo(const Value *Base, ArrayRef<Access> Accesses) {
  return make_filter_range(Accesses,
                           [Base](const Access &A) { return A.Base == Base; });
}

/// Whether the array of \p Store is used only as one of such integers.
static bool holdsIntegers(const Access &Store, ArrayRef<Access> Accesses) {
  if (!Store.Base || !isa<StoreInst>(Store.At))
    return false;
  Type *Ty = getLoadStoreType(Store.At);
  return Ty->isIntegerTy() &&
         is_contained({8U, 16U, 32U, 64U}, Ty->getIntegerBitWidth()) &&
         all_of(accessesTo(Store.Base, Accesses), [&](const Access &A) {
           return isa<LoadInst, StoreInst>(A.At) && !A.isFixed() &&
                  getLoadStoreType(A.At) == Ty;
         });
}

/// Those of \p Arrays that decide an address or the end of an inner loop, if
/// only through the others.
static SmallVector<Value *> keepDeciding(ArrayRef<Value *> Arrays,
                                         ArrayRef<Access> Accesses,
                                         const IndexDataflow &Dataflow,
                                         ControlFlow &Flow) {
  SmallVector<Instruction *> Roots;
  for (const Access &A : Accesses)
    if (auto *Address = dyn_cast<Instruction>(A.Pointer))
      Roots.push_back(Address);
  for (const Loop *L : Flow.Loops.getLoopsInPreorder())
    Roots.push_back(L->getLoopLatch()->getTerminator());
  SmallVector<Value *> Deciding;
  for (size_t Known = 0; std::exchange(Known, Roots.size()) != Roots.size();) {
    Slice Causes = backwardSlice(Roots, Flow.PostDominators);
    for (const Access &A : Accesses)
      if (!A.Writes && Causes.contains(A.At) && !Dataflow.isUnavailable(A.At) &&
          is_contained(Arrays, A.Base) && !is_contained(Deciding, A.Base)) {
        Deciding.push_back(A.Base);
        for (const Access &Own : accessesTo(A.Base, Accesses))
          Roots.push_back(Own.At);
      }
  }
  return Deciding;
}

static bool storesAny(const Loop &L, ArrayRef<Value *> Arrays,
                      ArrayRef<Access> Accesses) {
  return any_of(Accesses, [&](const Access &A) {
    return A.Writes && L.contains(A.At) && is_contained(Arrays, A.Base);
  });
}

static bool computesNumbers(const BasicBlock *Block) {
  return any_of(*Block, [](const Instruction &I) {
    return isa<BinaryOperator, CallInst>(I) && I.getType()->isFPOrFPVectorTy();
  });
}

SmallVector<Value *> spwave::findComputedIndices(const Kernel &K,
                                                 ArrayRef<Access> Accesses,
                                                 const CarriedScalars &Carried,
                                                 ControlFlow &Flow,
                                                 ArrayRef<Value *> Others) {
  SmallVector<Value *> Arrays;
  for (const Access &A : Accesses)
    if (!is_contained(Arrays, A.Base) && !is_contained(Others, A.Base) &&
        holdsIntegers(A, Accesses))
      Arrays.push_back(A.Base);
  // All are presumed to be known, until that no longer contradicts itself.
  while (!Arrays.empty()) {
    IndexDataflow Dataflow(K, Accesses, Carried, Flow, Arrays);
    size_t Before = Arrays.size();
    erase_if(Arrays, [&](Value *Base) {
      return any_of(accessesTo(Base, Accesses), [&](const Access &A) {
        return A.Writes ? Dataflow.isUnavailable(A.Pointer) ||
                              Dataflow.isUnavailable(A.At->getOperand(0)) ||
                              !Dataflow.isCertain(A.At->getParent())
                        : Dataflow.isUnavailable(A.At);
      });
    });
    if (Arrays.size() < Before)
      continue;
    Arrays = keepDeciding(Arrays, Accesses, Dataflow, Flow);
    if (Arrays.size() == Before)
      break;
  }
  bool IsHeavy = any_of(Flow.Loops.getLoopsInPreorder(), [&](const Loop *L) {
    return L->getLoopDepth() > 1 && any_of(L->blocks(), computesNumbers) &&
           !storesAny(*L, Arrays, Accesses);
  });
  return IsHeavy ? Arrays : SmallVector<Value *>();
}

bool spwave::isSearch(const Loop &L, const IndexDataflow &Dataflow) {
  bool Loads = false;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (I.mayHaveSideEffects() || Dataflow.isUnavailable(&I))
        return false;
      Loads |= isa<LoadInst>(I);
    }
  return Loads && Dataflow.isCertain(L.getHeader());
}

namespace {
class Splitter {
public:
  Splitter(const Kernel &K, const IndexDataflow &Dataflow, ControlFlow &Flow)
      : K(K), Dataflow(Dataflow), Flow(Flow) {}

  ReplayedPart run(ArrayRef<Access> Accesses, ArrayRef<Value *> Arrays) &&;

private:
  Slice causesOf(ArrayRef<Instruction *> Roots);
  bool isWorthLogging(PHINode &Phi);

  const Kernel &K;
  const IndexDataflow &Dataflow;
  ControlFlow &Flow;
  ReplayedPart Part;
  /// What the executor is better off without: logged values and searches.
  SmallPtrSet<Instruction *, 16> Dear;
};
} // namespace

/// What the executor would need for \p Roots. It ends at logged values.
Slice Splitter::causesOf(ArrayRef<Instruction *> Roots) {
  Slice Needed(Roots.begin(), Roots.end());
  for (size_t Known = 0;
       std::exchange(Known, Needed.size()) != Needed.size();) {
    // A logged value needs only to be reached.
    SmallVector<Instruction *> Computed;
    SmallPtrSet<BasicBlock *, 8> Reached;
    for (Instruction *I : Needed)
      if (Part.Logged.contains(I))
        Reached.insert(I->getParent());
      else
        Computed.push_back(I);
    append_range(Computed, decidingBranches(Reached, Flow.PostDominators));
    Needed.set_union(backwardSlice(Computed, Flow.PostDominators, [&](Use &U) {
      auto *Source = cast<Instruction>(U);
      if (Part.Logged.contains(Source))
        Needed.insert(Source);
      return !Part.Logged.contains(Source);
    }));
  }
  return Needed;
}

/// Whether \p Phi sums up a branch or a loop that has something dear in it.
bool Splitter::isWorthLogging(PHINode &Phi) {
  BasicBlock *Home = Phi.getParent();
  if (Flow.Loops.isLoopHeader(Home) || Dataflow.isUnavailable(&Phi) ||
      !Dataflow.isCertain(Home) ||
      (Phi.getType()->isPointerTy() && !K.baseOf(&Phi)))
    return false;
  return any_of(causesOf(&Phi), [&](Instruction *I) {
    const Loop *Around = Flow.Loops.getLoopFor(I->getParent());
    // The model of addresses sees nothing of a logged pointer.
    if (Phi.getType()->isPointerTy() && Part.Logged.contains(I) &&
        !I->getType()->isPointerTy())
      return false;
    return Dear.contains(I) && (!Flow.Dominators.dominates(I, Home) ||
                                (Around && !Around->contains(Home)));
  });
}

ReplayedPart Splitter::run(ArrayRef<Access> Accesses,
                           ArrayRef<Value *> Arrays) && {
  SmallPtrSet<Instruction *, 8> Stores;
  for (const Access &A : Accesses) {
    const Loop *Around = Flow.Loops.getLoopFor(A.At->getParent());
    if (!is_contained(Arrays, A.Base))
      continue;
    if (A.Writes)
      Stores.insert(A.At);
    else if (!Dataflow.isCertain(A.At->getParent()) ||
             (Around && Around->getLoopDepth() > 1 && Around->isInnermost() &&
              any_of(Around->blocks(), computesNumbers) &&
              !storesAny(*Around, A.Base, Accesses)))
      Part.Settled.insert(A.At);
    else
      Part.Logged.insert(A.At);
  }
  Dear.insert(Part.Logged.begin(), Part.Logged.end());

  // One side or the other sees each loop to its end.
  for (const Loop *L : Flow.Loops.getLoopsInPreorder()) {
    Instruction *Back = L->getLoopLatch()->getTerminator();
    bool Searches = isSearch(*L, Dataflow);
    if (Searches)
      Dear.insert(Back);
    bool IsReplayed = Searches || (Dataflow.isCertain(L->getHeader()) &&
                                   storesAny(*L, Arrays, Accesses));
    (IsReplayed ? Part.InReplay : Part.InExecutor).push_back(Back);
  }
  for (BasicBlock *Block : ReversePostOrderTraversal(K.Body.get()))
    for (PHINode &Phi : Block->phis())
      if (isWorthLogging(Phi)) {
        Part.Logged.insert(&Phi);
        Dear.insert(&Phi);
      }

  for (Instruction &I : instructions(*K.Body))
    if ((I.mayHaveSideEffects() || I.hasMetadata(FixedTag)) &&
        !Stores.contains(&I))
      Part.InExecutor.push_back(&I);
  Slice Needed = causesOf(Part.InExecutor);
  Part.Logged.remove_if([&](Instruction *I) { return !Needed.contains(I); });
  Part.Settled.remove_if([&](Instruction *I) { return !Needed.contains(I); });
  return std::move(Part);
}

ReplayedPart spwave::findReplayedPart(const Kernel &K,
                                      ArrayRef<Access> Accesses,
                                      ArrayRef<Value *> Arrays,
                                      const IndexDataflow &Dataflow,
                                      ControlFlow &Flow) {
  return Splitter(K, Dataflow, Flow).run(Accesses, Arrays);
}
