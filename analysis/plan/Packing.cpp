//===- Packing.cpp - Choosing the loads to pack ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A load is worth packing if an inner loop walks its array, and each iteration
/// walks another part: the values and the columns of a row, however the program
/// stores them. The choice looks at data flow alone. Whether the array really
/// stays the same from call to call is for the runtime to find out.
///
//===----------------------------------------------------------------------===//

#include "analysis/legality/Effects.h"
#include "analysis/plan/Strategies.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

/// The executor has several copies of the kernel for each lane.
static constexpr unsigned MaxInstructions = 400, MaxInstructionsInLanes = 160;

namespace {
/// How the address of a load moves.
struct Walk {
  bool ByIteration = false, ByInnerLoop = false;
  /// It depends on an index that an inner loop loads, as `x[col[j]]` does.
  bool Gathers = false;
};
} // namespace

static Walk walkOf(LoadInst &Load, const KernelAnalysis &Analysis) {
  Walk Result;
  SmallSetVector<Value *, 16> Sources;
  Sources.insert(Load.getPointerOperand());
  for (size_t Done = 0; Done < Sources.size(); ++Done) {
    if (isa<Argument>(Sources[Done]))
      Result.ByIteration |= !Analysis.K.isInput(Sources[Done]);
    auto *I = dyn_cast<Instruction>(Sources[Done]);
    if (!I)
      continue;
    if (const Loop *Inner = Analysis.Flow.Loops.getLoopFor(I->getParent())) {
      Result.Gathers |= isa<LoadInst>(I);
      Result.ByInnerLoop |= isa<PHINode>(I) && Inner->contains(&Load);
    }
    Sources.insert(I->value_op_begin(), I->value_op_end());
  }
  return Result;
}

/// Adds \p Roots and the loads that they depend on, unless some of that cannot
/// be known ahead of the loop.
static bool addSlice(ArrayRef<Instruction *> Roots, const Plan &P,
                     PackingPlan &Packing) {
  KernelAnalysis &Analysis = P.Analysis;
  PackingPlan Grown = Packing;
  for (Instruction *I : backwardSlice(Roots, Analysis.Flow.PostDominators)) {
    auto *Load = dyn_cast<LoadInst>(I);
    if (Analysis.Dataflow.isUnavailable(I) && !(Load && is_contained(Roots, I)))
      return false;
    if (Load) {
      const Access *A = find_if(Analysis.Accesses,
                                [&](const Access &A) { return A.At == I; });
      if (A == Analysis.Accesses.end() || !isa<ConstantInt>(A->Bytes) ||
          P.treatmentOf(A->Base) != ArrayPlan::ReadOnly ||
          I->hasMetadata(PromotedTag))
        return false;
      Grown.Loads.insert({Load, A->Base});
    }
    for (Value *Operand : I->operand_values())
      if (P.K.isInput(Operand))
        Grown.Inputs.insert(cast<Argument>(Operand)->getArgNo());
  }
  Packing = std::move(Grown);
  return true;
}

static void findVectors(const Plan &P, PackingPlan &Packing) {
  IndexModel &Model = P.Analysis.Model;
  SmallPtrSet<const Value *, 8> Found;
  for (const Access &A : P.Analysis.Accesses) {
    Affine Address = Model.affine(A.Pointer);
    int64_t Stride = Address.factorOf(Model.iteration());
    auto IsKnown = [&](Affine::Part Part) {
      return Part.T->What == Term::Input || Part.T == &Model.iteration();
    };
    if (Stride && all_of(Address.parts(), IsKnown) &&
        isa<LoadInst, StoreInst>(A.At) && !Packing.copies(A.Base) &&
        P.Analysis.Flow.alwaysRuns(A.At->getParent()) &&
        Found.insert(A.Base).second)
      Packing.Vectors.emplace_back(A.At, Stride);
  }
}

std::optional<PackingPlan> spwave::planPacking(const Plan &P) {
  Function &F = *P.K.Body;
  // AddressSanitizer must see the loop read the program's own arrays.
  if (P.MayRollBack || P.K.Replay || !P.copied().empty() ||
      P.Analysis.hasSummaries() || !P.Analysis.temporaries().empty() ||
      checksAddresses(F) || F.hasOptSize() ||
      F.getInstructionCount() > MaxInstructions)
    return std::nullopt;

  PackingPlan Packing;
  auto AddLoads = [&](auto IsWanted) {
    for (const Access &A : P.Analysis.Accesses)
      if (auto *Load = dyn_cast<LoadInst>(A.At))
        if (Walk W = walkOf(*Load, P.Analysis);
            W.ByIteration && !W.Gathers && IsWanted(A, W))
          addSlice(Load, P, Packing);
  };
  AddLoads([](const Access &, Walk W) { return W.ByInnerLoop; });
  if (Packing.Loads.empty())
    return std::nullopt;
  // The rest of those arrays, such as a diagonal among the values, would bring
  // their cache lines back. Other arrays are likely to change with each call.
  AddLoads([&](const Access &A, Walk) { return Packing.copies(A.Base); });

  SmallVector<Instruction *> Branches;
  for (BasicBlock &Block : F)
    Branches.push_back(Block.getTerminator());
  Packing.HasLanes = !P.Analysis.setsErrno() &&
                     F.getInstructionCount() <= MaxInstructionsInLanes &&
                     addSlice(Branches, P, Packing);
  findVectors(P, Packing);
  for (unsigned Index : P.Carried.Recurrences)
    Packing.Inputs.insert(P.K.Starts[Index]);
  return Packing;
}
