//===- Draft.cpp - A candidate in the making ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Draft.h"

using namespace spwave::rt;

Variant spwave::rt::toVariant(std::optional<Schedule> S) {
  if (!S)
    return {};
  if (S->Owned.empty())
    S->dropLastIteration();
  return {S->threads(), std::make_shared<Schedule>(std::move(*S))};
}

void Draft::make() noexcept {
  Nanoseconds Start = threadTime();
  Failure = reasonOfFailure([&] {
    if (Kind == Tuner::InPlace)
      Unpacked = toVariant(Search->propose());
    else
      Lanes = Search->proposeLanes(InPlace.get(), IsLosing);
    Search->shrink();
    if (Lanes && IsHidden)
      Room.emplace(*Lanes, PackedBytes).populate();
  });
  Time = threadTime() - Start;
  IsDone = true;
}
