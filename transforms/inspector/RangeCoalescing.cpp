//===- RangeCoalescing.cpp - Joins the markers of neighbouring bytes ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The elements of a small block, and the fields of a row's descriptor, are
/// each an access of their own. To an inspector they are one range:
///
///     Touch(p, p + 8); Touch(p + 8, p + 16);    becomes    Touch(p, p + 16);
///
/// The joined range has no holes.
///
//===----------------------------------------------------------------------===//

#include "transforms/inspector/RangeCoalescing.h"

using namespace llvm;
using namespace spwave;

/// Whether the runtime cares only for the union of what the two touch.
static bool areAlike(const spwave_access &A, const spwave_access &B) {
  auto Meaning = [](const spwave_access &Own) {
    return std::tie(Own.role, Own.array, Own.flags, Own.stage, Own.stride);
  };
  return Meaning(A) == Meaning(B) && !A.stride &&
         !(A.flags & SPWAVE_ASCENDING) &&
         is_contained({SPWAVE_READ, SPWAVE_WRITE, SPWAVE_FIXED, SPWAVE_INDEX},
                      A.role);
}

/// Widens \p First over \p Second, if the two meet.
static bool absorb(Marker &First, const Marker &Second) {
  Value *Origin = First.value(InspectorSlice::Low);
  auto Offset = [&](const Marker &M, InspectorSlice::TouchOperand End) {
    return M.value(End)->getPointerOffsetFrom(Origin, M.getDataLayout());
  };
  std::optional<int64_t> Size = Offset(First, InspectorSlice::High),
                         Low = Offset(Second, InspectorSlice::Low),
                         High = Offset(Second, InspectorSlice::High);
  if (!Size || !Low || !High || *Size <= 0 || *Low >= *High || *Low > *Size ||
      *High < 0 || !isa<Constant>(Second.value(InspectorSlice::Work)) ||
      First.value(InspectorSlice::Segment) !=
          Second.value(InspectorSlice::Segment) ||
      Second.arg_size() != Marker::FirstValue + InspectorSlice::Segment + 1)
    return false;

  IRBuilder<> B(&First);
  auto Set = [&](InspectorSlice::TouchOperand Which, Value *New) {
    First.setArgOperand(Marker::FirstValue + Which, New);
  };
  if (*Low < 0)
    Set(InspectorSlice::Low, B.CreatePtrAdd(Origin, B.getInt64(*Low)));
  if (*High > *Size)
    Set(InspectorSlice::High, B.CreatePtrAdd(Origin, B.getInt64(*High)));
  Set(InspectorSlice::Work, B.CreateAdd(First.value(InspectorSlice::Work),
                                        Second.value(InspectorSlice::Work)));
  return true;
}

/// \p Earlier has the markers that run whenever \p Touch does. One that grows
/// may come to meet another.
static void addTouch(Marker *Touch, SmallVectorImpl<Marker *> &Earlier,
                     ArrayRef<spwave_access> Accesses) {
  Earlier.push_back(Touch);
  for (bool Joined = true; std::exchange(Joined, false);)
    for (Marker *Other : Earlier) {
      auto [First, Second] = Other->comesBefore(Touch)
                                 ? std::pair(Other, Touch)
                                 : std::pair(Touch, Other);
      if (First == Second ||
          !areAlike(Accesses[First->id()], Accesses[Second->id()]) ||
          !absorb(*First, *Second))
        continue;
      erase(Earlier, Second);
      Second->eraseFromParent();
      Touch = First;
      Joined = true;
      break;
    }
}

void spwave::coalesceRanges(InspectorSlice &S) {
  for (BasicBlock &Block : *S.K.Body) {
    SmallVector<Marker *> Earlier;
    for (Instruction &I : make_early_inc_range(Block)) {
      auto *M = dyn_cast<Marker>(static_cast<Value *>(&I));
      if (M && M->kind() == Marker::ExitIf)
        Earlier.clear();
      else if (M && M->kind() == Marker::Touch)
        addTouch(M, Earlier, S.Accesses);
    }
  }
}
