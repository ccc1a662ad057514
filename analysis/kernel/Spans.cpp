//===- Spans.cpp - Neighbouring accesses as one ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Spans.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;
using namespace spwave;

/// An access is compared with so many groups, the latest ones.
static constexpr size_t MaxGroups = 32;

namespace {
/// The accesses of one block that are at constant distances from the first.
class Group {
public:
  explicit Group(const Access &Leader) : Leader(&Leader) {}

  std::optional<int64_t> distanceTo(const Access &A, ScalarEvolution &SE) const;
  void add(const Access &A, int64_t Distance);
  void appendTo(SmallVectorImpl<Span> &Spans, bool Writes) const;

private:
  /// All count from the leader.
  struct Run {
    Span Own;
    int64_t Origin, Low, High;
  };

  const Access *Leader;
  SmallVector<Run> Runs;
};
} // namespace

std::optional<int64_t> Group::distanceTo(const Access &A,
                                         ScalarEvolution &SE) const {
  if (A.Base != Leader->Base || A.At->getParent() != Leader->At->getParent())
    return std::nullopt;
  const auto *Gap = dyn_cast<SCEVConstant>(
      SE.getMinusSCEV(SE.getSCEV(A.Pointer), SE.getSCEV(Leader->Pointer)));
  return Gap && Gap->getAPInt().isSignedIntN(32)
             ? std::optional(Gap->getAPInt().getSExtValue())
             : std::nullopt;
}

void Group::add(const Access &A, int64_t Distance) {
  Run New = {Span(A), Distance, Distance,
             Distance + cast<ConstantInt>(A.Bytes)->getSExtValue()};
  if (!A.Writes && any_of(Runs, [&](const Run &Old) {
        return Old.Own.First->Writes && Old.Low <= New.Low &&
               New.High <= Old.High;
      }))
    return;
  erase_if(Runs, [&](const Run &Old) {
    if (Old.Own.First->Writes != A.Writes || Old.High < New.Low ||
        New.High < Old.Low)
      return false;
    if (!A.Writes && Old.Own.At->comesBefore(New.Own.At)) {
      New.Own = Old.Own;
      New.Origin = Old.Origin;
    }
    New.Low = std::min(New.Low, Old.Low);
    New.High = std::max(New.High, Old.High);
    return true;
  });
  Runs.push_back(New);
}

void Group::appendTo(SmallVectorImpl<Span> &Spans, bool Writes) const {
  for (const Run &R : Runs)
    if (R.Own.First->Writes == Writes) {
      Span &S = Spans.emplace_back(R.Own);
      S.Offset = R.Low - R.Origin;
      S.Bytes = ConstantInt::get(S.Bytes->getType(), R.High - R.Low);
    }
}

SmallVector<Span> spwave::findSpans(ArrayRef<const Access *> Accesses,
                                    ScalarEvolution &SE) {
  SmallVector<Group> Groups;
  SmallVector<const Access *> Lone;
  for (const Access *A : Accesses) {
    auto *Bytes = dyn_cast<ConstantInt>(A->Bytes);
    if (!Bytes || !Bytes->getValue().isIntN(20)) {
      Lone.push_back(A);
      continue;
    }
    auto Joins = [&](Group &G) {
      std::optional<int64_t> Distance = G.distanceTo(*A, SE);
      if (Distance)
        G.add(*A, *Distance);
      return Distance.has_value();
    };
    if (none_of(reverse(MutableArrayRef(Groups).take_back(MaxGroups)), Joins))
      Groups.emplace_back(*A).add(*A, 0);
  }

  SmallVector<Span> Spans;
  for (bool Writes : {false, true}) {
    for (const Group &G : Groups)
      G.appendTo(Spans, Writes);
    for (const Access *A : Lone)
      if (A->Writes == Writes)
        Spans.emplace_back(*A);
  }
  return Spans;
}
