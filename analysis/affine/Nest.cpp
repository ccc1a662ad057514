//===- Nest.cpp - What is checked before an affine nest runs --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/affine/Nest.h"

using namespace llvm;
using namespace spwave;

/// Assumptions that differ by a constant share a check.
static bool findLimits(Nest &N) {
  while (N.Limited < N.Model.assumptions().size()) {
    // Bounding one assumption may add others.
    std::vector<NestModel::Assumption> Merged;
    for (NestModel::Assumption A :
         N.Model.assumptions().drop_front(N.Limited)) {
      int64_t Shift = A.Value.constant();
      A = {A.Where, A.Value - Shift, std::max(A.Min, -Nest::MaxValue) - Shift,
           std::min(A.Max, Nest::MaxValue) - Shift};
      if (A.Value.isInvariant())
        A.Where = {N.Model.flow().Dominators.getRoot()};
      auto Alike = find_if(Merged, [&](const NestModel::Assumption &Old) {
        return Old.Where == A.Where && Old.Value == A.Value;
      });
      if (Alike == Merged.end())
        Merged.push_back(A);
      else
        *Alike = {A.Where, A.Value, std::max(A.Min, Alike->Min),
                  std::min(A.Max, Alike->Max)};
    }
    N.Limited = N.Model.assumptions().size();

    for (const NestModel::Assumption &A : Merged) {
      Element Value = {A.Where, A.Value};
      std::optional<Shape> Found = delinearize(Value, N.Model);
      if (!Found)
        return false;
      N.Limits.push_back({std::move(*Found), A.Min, A.Max});
    }
  }
  return true;
}

bool Nest::tentatively(function_ref<bool()> Try) {
  size_t NumArrays = Arrays.size(), NumLimits = Limits.size(), Done = Limited;
  if (Model.tentatively([&] { return Try() && findLimits(*this); }))
    return true;
  Arrays.resize(NumArrays);
  Limits.resize(NumLimits);
  Limited = Done;
  return false;
}
