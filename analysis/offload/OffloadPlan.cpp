//===- OffloadPlan.cpp - How a loop runs on a device ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/offload/OffloadPlan.h"
#include "analysis/legality/Effects.h"
#include "analysis/offload/Operations.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

/// Names what only the CPU's executors have, if \p P needs any of it.
static StringRef findMissingMethod(const Plan &P) {
  if (P.has(ArrayPlan::Histogram) || P.HasTallies)
    return "a histogram";
  if (!P.copied().empty() || !P.Analysis.temporaries().empty())
    return "a work array";
  if (!P.Carried.Reduced.empty() || P.Carried.Logged ||
      P.Analysis.writesNothing())
    return "a reduction";
  if (P.K.Replay || (isa<TiledPlan>(P) && !P.Carried.Recurrences.empty()))
    return "indices that it computes";
  if (P.Analysis.mayNotEnd())
    return "an inner loop that may not end";
  return checksAddresses(*P.K.Body) ? "a sanitizer's checks" : "";
}

/// Whether \p V is made from the address of a global that is no array of \p P.
static bool hasStrayGlobal(const Value *V, const Plan &P) {
  if (isa<GlobalValue>(V))
    return !is_contained(map_range(P.Arrays, std::mem_fn(&ArrayPlan::Base)), V);
  const auto *Fixed = dyn_cast<Constant>(V);
  return Fixed && any_of(Fixed->operand_values(), [&](const Value *Part) {
           return hasStrayGlobal(Part, P);
         });
}

static Error checkAddresses(const Plan &P) {
  if (const auto *Closed = dyn_cast<AffinePlan>(&P))
    for (const Access &A : P.Analysis.Accesses)
      if (none_of(Closed->TheNest.Arrays, [&](const NestArray &Array) {
            return is_contained(Array.Accesses, &A);
          }))
        return refuse(Reason::DeviceAddress, A.At);
  if (!P.ByRow.empty())
    return refuse(Reason::DeviceAddress);
  for (Instruction &I : instructions(*P.K.Body))
    for (Value *Operand : operandsOf(I))
      if (hasStrayGlobal(Operand, P))
        return refuse(Reason::DeviceAddress, &I);
  return Error::success();
}

/// Whether a thread can run any one step of a row, and nothing else of it but
/// what leads up to the main loop.
static bool canRunStepsAlone(const Plan &P, const Loop &Main) {
  ScalarEvolution &SE = P.Analysis.Values.SE;
  auto IsPlainCounter = [&](PHINode &Phi) {
    return isCounter(Phi, Main, SE) &&
           !SCEVExprContains(SE.getSCEV(&Phi)->operands()[1],
                             IsaPred<SCEVUDivExpr, SCEVAddRecExpr>);
  };
  auto MayChange = [&](const Access &A) {
    return P.treatmentOf(A.Base) != ArrayPlan::ReadOnly ||
           is_contained(make_second_range(P.InPlace), A.Base);
  };
  return !P.Carried.hasSerialPart() &&
         P.Analysis.Flow.Loops.getTopLevelLoops().size() == 1 &&
         all_of(Main.getHeader()->phis(), IsPlainCounter) &&
         all_of(P.Analysis.Accesses, [&](const Access &A) {
           return Main.contains(A.At) || !MayChange(A);
         });
}

static void chooseItems(OffloadPlan &Device) {
  const Plan &P = Device.Host;
  if (isa<WavefrontPlan>(P))
    Device.Items = SPWAVE_LISTED_ROWS;
  const auto *Closed = dyn_cast<AffinePlan>(&P);
  if (!Closed)
    return;
  const std::optional<Steps> &Cut = Closed->TheNest.DeviceCut;
  if (Cut && (Cut->Pipelined || canRunStepsAlone(P, *Cut->Main))) {
    Device.Items = Cut->Pipelined ? SPWAVE_COLUMNS : SPWAVE_STEPS;
    Device.Cut = &*Cut;
  }
}

/// The tape is made of 32-bit words. It need not have a load that only serves
/// to find others that it has, as that of a row's pointer does.
static void chooseLoads(OffloadPlan &Device) {
  const Plan &P = Device.Host;
  auto FitsTape = [&](Value *V) {
    auto *Load = dyn_cast<LoadInst>(V);
    return Load && P.packing() && P.packing()->Loads.contains(Load) &&
           (Load->getType()->isPointerTy() ||
            is_contained(
                {32U, 64U},
                Load->getType()->getPrimitiveSizeInBits().getFixedValue()));
  };
  SmallVector<Instruction *> Effects;
  // The device may test the operands of these, even if their result is unused.
  auto MayBeChecked = [](const Instruction &I) {
    return I.isIntDivRem() || any_of(I.operand_values(), [](const Value *V) {
             return V->getType()->isFPOrFPVectorTy();
           });
  };
  for (Instruction &I : instructions(*P.K.Body))
    if (I.isTerminator() || I.mayHaveSideEffects() || MayBeChecked(I) ||
        P.Carried.SerialPart.contains(&I))
      Effects.push_back(&I);
  Slice Needed = backwardSlice(Effects, P.Analysis.Flow.PostDominators,
                               [&](Use &U) { return !FitsTape(U.getUser()); });
  for (const Access &A : P.Analysis.Accesses) {
    if (!Needed.contains(A.At) || P.Carried.SerialPart.contains(A.At))
      continue;
    if (FitsTape(A.At))
      Device.Packed.push_back(cast<LoadInst>(A.At));
    else
      Device.Used.insert(A.Base);
  }
}

Expected<OffloadPlan> spwave::planOffload(const Plan &P, FloatTarget Rounding) {
  if (StringRef Missing = findMissingMethod(P); !Missing.empty())
    return refuse(Reason::DeviceMethod, nullptr, Missing.str());
  for (Instruction &I : instructions(*P.K.Body))
    if (!P.Carried.SerialPart.contains(&I))
      if (Error E = checkOperation(I, Rounding))
        return E;
  if (Error E = checkAddresses(P))
    return E;
  if (readsFloatFlags(*P.K.Body->getParent()))
    return refuse(Reason::DeviceFlags);

  OffloadPlan Device = {P, Rounding};
  chooseItems(Device);
  for (const Access &A : P.Analysis.Accesses)
    if (A.Writes)
      Device.StoreBytes = std::min<uint64_t>(
          Device.StoreBytes, isa<ConstantInt>(A.Bytes) ? A.granule() : 1);
  chooseLoads(Device);
  return Device;
}
