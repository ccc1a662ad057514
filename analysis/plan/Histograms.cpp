//===- Histograms.cpp - Histograms and cursors ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The two shapes of sparse privatization (Bandera and Zapata). A *histogram*
/// is an integer array that is only ever updated, by an operation whose order
/// does not matter:
///
///     count[key[i]] += weight[i];
///
/// *Cursors* are only ever moved by one, and say where the next element goes in
/// arrays that are only *filled*:
///
///     at = next[col[j]]++;  row[at] = i;  out[at] = val[j];
///
/// The elements of both are *bins*. Their subscripts may be unavailable.
///
//===----------------------------------------------------------------------===//

#include "analysis/plan/Strategies.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

/// How far an address is followed.
static constexpr unsigned MaxAddressDepth = 8;

namespace {
/// A store to a bin, and the loads of that bin which lead up to it.
struct Update {
  StoreInst *Store;
  SmallVector<LoadInst *, 2> Loads;
};
} // namespace

static bool readsUnwritten(const Instruction *Load, const Plan &P) {
  return any_of(P.Arrays, [&](const ArrayPlan &Array) {
    return Array.How == ArrayPlan::ReadOnly && Array.has(Load);
  });
}

/// Whether \p A and \p B are one value. LLVM loads `col[j]` again after each
/// store, but the runtime checks that no store changes it.
static bool areTwins(Value *A, Value *B, const Plan &P, unsigned Depth = 0) {
  auto *First = dyn_cast<Instruction>(A), *Second = dyn_cast<Instruction>(B);
  if (A == B || !First || !Second || Depth == MaxAddressDepth)
    return A == B;
  bool Repeatable =
      isa<LoadInst>(First)
          ? readsUnwritten(First, P)
          : isa<BinaryOperator, CastInst, GetElementPtrInst>(First);
  return Repeatable && First->getParent() == Second->getParent() &&
         First->isSameOperationAs(Second) &&
         equal(
             First->operand_values(), Second->operand_values(),
             [&](Value *X, Value *Y) { return areTwins(X, Y, P, Depth + 1); });
}

/// Whether \p V comes from data, and not from the counter of a loop.
static bool isLookedUp(Value *V, const Plan &P, unsigned Depth = 0) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxAddressDepth ||
      (isa<PHINode>(I) && P.Analysis.Flow.Loops.isLoopHeader(I->getParent())))
    return false;
  if (isa<LoadInst>(I))
    return !I->hasMetadata(SpeculativeTag);
  return I->getType()->isFloatingPointTy() ||
         any_of(I->operand_values(), [&](Value *Operand) {
           return isLookedUp(Operand, P, Depth + 1);
         });
}

/// Returns none unless each access to \p Array is part of an update.
static SmallVector<Update> findUpdates(const ArrayPlan &Array, const Plan &P) {
  Type *Ty = Array.Accesses.front()->At->getType();
  if (!Array.Base || !Ty->isIntegerTy() ||
      !is_contained({8U, 16U, 32U, 64U}, Ty->getIntegerBitWidth()) ||
      none_of(Array.Accesses,
              [&](const Access *A) { return isLookedUp(A->Pointer, P); }))
    return {};
  SmallVector<Update> Updates;
  SmallVector<LoadInst *, 2> Pending;
  for (const Access *A : Array.Accesses) {
    if (!isa<LoadInst, StoreInst>(A->At) || getLoadStoreType(A->At) != Ty ||
        getLoadStoreAlignment(A->At) < Ty->getIntegerBitWidth() / 8 ||
        A->isFixed())
      return {};
    if (!A->Writes) {
      Pending.push_back(cast<LoadInst>(A->At));
      continue;
    }
    if (Pending.empty() || !all_of(Pending, [&](LoadInst *Load) {
          return Load->getParent() == A->At->getParent() &&
                 areTwins(Load->getPointerOperand(), A->Pointer, P);
        }))
      return {};
    Updates.push_back({cast<StoreInst>(A->At), std::exchange(Pending, {})});
  }
  return Pending.empty() ? Updates : SmallVector<Update>();
}

/// The operation of \p U, if nothing else sees the bin's old or new value.
static std::optional<spwave_operation> operationOf(const Update &U) {
  LoadInst *Old = U.Loads.front();
  auto *New = dyn_cast<Instruction>(U.Store->getValueOperand());
  if (U.Loads.size() != 1 || !New || !New->hasOneUse() || !Old->hasOneUse() ||
      Old->user_back() != New)
    return std::nullopt;
  if (auto *Extremum = dyn_cast<MinMaxIntrinsic>(New)) {
    bool Least = ICmpInst::isLT(Extremum->getPredicate());
    return Extremum->isSigned()
               ? (Least ? SPWAVE_SIGNED_MIN : SPWAVE_SIGNED_MAX)
               : (Least ? SPWAVE_UNSIGNED_MIN : SPWAVE_UNSIGNED_MAX);
  }
  switch (New->getOpcode()) {
  case Instruction::Sub:
    return New->getOperand(0) == Old ? std::optional(SPWAVE_ADD) : std::nullopt;
  case Instruction::Add:
    return SPWAVE_ADD;
  case Instruction::And:
    return SPWAVE_AND;
  case Instruction::Or:
    return SPWAVE_OR;
  case Instruction::Xor:
    return SPWAVE_XOR;
  default:
    return std::nullopt;
  }
}

/// By how much \p U moves a cursor: 1, -1, or 0 if it does something else.
static int cursorStepOf(const Update &U) {
  Value *Old = nullptr;
  const APInt *Step = nullptr;
  return match(U.Store->getValueOperand(),
               m_Add(m_Value(Old), m_APInt(Step))) &&
                 is_contained(U.Loads, Old) && Step->abs().isOne()
             ? static_cast<int>(Step->getSExtValue())
             : 0;
}

/// Describes the store \p A in terms of a cursor, if it goes through one.
static std::optional<HistogramPlan::Fill>
fillOf(const Access &A, ArrayRef<Update> Updates, Plan &P) {
  auto *Bytes = dyn_cast<ConstantInt>(A.Bytes);
  if (!A.Base || !A.Writes || !Bytes || !Bytes->getValue().isIntN(20))
    return std::nullopt;
  Affine Offset =
      P.Analysis.Model.affine(A.Pointer) - P.Analysis.Model.affine(A.Base);
  if (Offset.parts().size() != 1 || !Offset.assumptions().empty())
    return std::nullopt;
  // The runtime keeps cursors from the sign bit.
  auto [T, Pitch] = Offset.parts().front();
  Value *Index = T->Value;
  if (auto *Extension = dyn_cast_if_present<ZExtInst>(Index))
    Index = Extension->getOperand(0);
  for (const Update &U : Updates) {
    bool Moved = Index == U.Store->getValueOperand();
    int64_t Low = Offset.constant() + (Moved ? Pitch * cursorStepOf(U) : 0);
    if (isUInt<20>(Pitch) && (Moved || is_contained(U.Loads, Index)))
      return HistogramPlan::Fill{A.Base, Pitch, Low,
                                 Low + Bytes->getSExtValue()};
  }
  return std::nullopt;
}

/// Treats \p Array as filled if each cursor value has its own place in it.
static void addFill(ArrayPlan &Array, ArrayRef<Update> Updates,
                    HistogramPlan &Histograms, Plan &P) {
  std::optional<HistogramPlan::Fill> All;
  for (const Access *A : Array.Accesses) {
    std::optional<HistogramPlan::Fill> Own = fillOf(*A, Updates, P);
    if (!Own || (All && All->Pitch != Own->Pitch))
      return;
    All = {Own->Base, Own->Pitch, std::min(Own->Low, All.value_or(*Own).Low),
           std::max(Own->High, All.value_or(*Own).High)};
  }
  if (!All || All->High - All->Low > All->Pitch)
    return;
  Array.How = ArrayPlan::Filled;
  Histograms.Fills.push_back(*All);
}

/// Cursors are counted before anything is written, so which of them move must
/// not depend on what is.
static bool canBeCounted(ArrayRef<Update> Updates, Plan &P) {
  auto Stores = map_to_vector(
      Updates, [](const Update &U) -> Instruction * { return U.Store; });
  Slice Needed =
      backwardSlice(Stores, P.Analysis.Flow.PostDominators, [&](Use &U) {
        return !isa<StoreInst>(U.getUser()) ||
               U.getOperandNo() == StoreInst::getPointerOperandIndex();
      });
  return all_of(Needed, [&](Instruction *I) {
    return none_of(I->operand_values(),
                   [&](Value *V) {
                     return isa<Argument>(V) && V != P.K.iteration() &&
                            !P.K.isInput(V);
                   }) &&
           (!isa<LoadInst>(I) || readsUnwritten(I, P));
  });
}

std::optional<HistogramPlan> spwave::findHistograms(Plan &P) {
  std::optional<HistogramPlan> Histograms;
  for (ArrayPlan &Array : P.Arrays) {
    SmallVector<Update> Updates = findUpdates(Array, P);
    if (Updates.empty())
      continue;
    unsigned Bytes = Updates[0].Loads[0]->getType()->getIntegerBitWidth() / 8;
    if (std::optional<spwave_operation> Operation = operationOf(Updates[0]);
        Operation && all_equal(map_range(Updates, operationOf))) {
      if (!Histograms)
        Histograms = {Bytes, *Operation};
      if (Histograms->Bytes == Bytes && Histograms->Operation == *Operation)
        Array.How = ArrayPlan::Histogram;
    } else if (!Histograms && Bytes >= sizeof(int32_t) &&
               cursorStepOf(Updates[0]) &&
               all_equal(map_range(Updates, cursorStepOf)) &&
               canBeCounted(Updates, P)) {
      Histograms = {Bytes, SPWAVE_ADD, cursorStepOf(Updates[0])};
      Array.How = ArrayPlan::Histogram;
      for (ArrayPlan &Other : P.Arrays)
        addFill(Other, Updates, *Histograms, P);
      break;
    }
  }
  return Histograms;
}
