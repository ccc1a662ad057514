//===- CarriedVariables.cpp - What a loop carries in registers ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/advice/CarriedVariables.h"
#include "analysis/advice/Accumulation.h"
#include "analysis/kernel/Evolution.h"
#include "analysis/kernel/SourceNames.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace spwave;

/// The instructions of \p L that \p Neighbours leads to from \p Phi, nearest
/// first.
template <typename Callable>
static SmallSetVector<Instruction *, 16>
reachedFrom(PHINode &Phi, const Loop &L, Callable Neighbours) {
  SmallSetVector<Instruction *, 16> Reached;
  auto Add = [&](Instruction &From) {
    for (Value *V : Neighbours(From))
      if (auto *I = dyn_cast<Instruction>(V); I && L.contains(I))
        Reached.insert(I);
  };
  Add(Phi);
  for (size_t Done = 0; Done < Reached.size(); ++Done)
    Add(*Reached[Done]);
  return Reached;
}

static DebugLoc firstLineAmong(ArrayRef<Instruction *> Code, const Loop &L) {
  for (Instruction *I : Code)
    if (DebugLoc Where = inUserCode(I->getDebugLoc());
        Where && !isa<PHINode>(I))
      return Where;
  return startOf(L);
}

/// The store whose value \p Phi takes to the next iteration, where the source
/// loads it again, as with `x[i - 1]`.
static StoreInst *forwardedStore(PHINode &Phi, const Loop &L) {
  if (any_of(Phi.incoming_values(), [&](Value *V) {
        return L.isLoopInvariant(V) && isa<LoadInst>(V);
      }))
    for (Value *Next : Phi.incoming_values())
      if (!L.isLoopInvariant(Next))
        for (User *U : Next->users())
          if (auto *Store = dyn_cast<StoreInst>(U);
              Store && L.contains(Store) && Store->getValueOperand() == Next)
            return Store;
  return nullptr;
}

/// Whether \p V only ever holds what is loaded from fixed addresses, or sums of
/// that. LLVM makes such a PHI of a variable that a call might change.
static bool isReload(Value *V, const Loop &L, SmallPtrSetImpl<Value *> &Web,
                     bool IsOperand = false) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I))
    return IsOperand || !isa<Constant>(V);
  if (isa<PHINode>(I) && IsOperand)
    return false;
  return !Web.insert(I).second ||
         (isa<PHINode, LoadInst, CastInst, BinaryOperator, GetElementPtrInst>(
              I) &&
          all_of(I->operand_values(), [&](Value *Operand) {
            return isReload(Operand, L, Web, !isa<PHINode>(I));
          }));
}

static std::string nameOfCarried(PHINode &Phi, const Loop &L) {
  std::string Name = sourceName(&Phi);
  for (Value *V : Phi.incoming_values())
    if (Name.empty() && (!L.isLoopInvariant(V) || isa<LoadInst>(V)))
      Name = sourceName(V);
  return Name;
}

SmallVector<CarriedVariable, 0>
spwave::findCarriedVariables(const Loop &L, ScalarEvolution &SE) {
  SmallVector<CarriedVariable, 0> Found;
  for (PHINode &Phi : L.getHeader()->phis()) {
    auto Later = reachedFrom(Phi, L, [](Instruction &I) { return I.users(); });
    SmallPtrSet<Value *, 8> Web;
    if (isCounter(Phi, L, SE) || Later.empty() || isReload(&Phi, L, Web))
      continue;
    auto Earlier =
        reachedFrom(Phi, L, [](Instruction &I) { return I.operand_values(); });
    StoreInst *Store = forwardedStore(Phi, L);
    Accumulation How = accumulationOf(
        Phi, [&](const Instruction &I) { return L.contains(&I); },
        [&](const Value *Address) { return L.isLoopInvariant(Address); });
    StringRef Kind = "flow";
    // The next iteration could compute such a value itself.
    if (!Later.contains(&Phi) && !Store)
      continue;
    if (Later.contains(&Phi) && How != Accumulation::None)
      Kind = How == Accumulation::Exact ? "reduction" : "floating-reduction";
    Found.push_back(
        {Store ? memoryName(Store->getPointerOperand()) : nameOfCarried(Phi, L),
         Kind, firstLineAmong(Earlier.getArrayRef(), L),
         firstLineAmong(Later.getArrayRef(), L),
         !Store || L.isLoopInvariant(Store->getPointerOperand())});
  }
  return Found;
}
