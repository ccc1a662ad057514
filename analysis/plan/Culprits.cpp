//===- Culprits.cpp - Refusals that name a variable -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/advice/Accumulation.h"
#include "analysis/kernel/SourceNames.h"
#include "analysis/plan/Strategies.h"

using namespace llvm;
using namespace spwave;

Error spwave::refuseArray(Reason Why, const Access &A, const Kernel &K) {
  auto *Input = dyn_cast_if_present<Argument>(A.Base);
  return refuse(Why, A.At,
                Input    ? K.Names[Input->getArgNo()]
                : A.Base ? sourceName(A.Base)
                         : "");
}

Error spwave::refuseCarried(Reason Why, unsigned Index, const Kernel &K) {
  Value *Next = K.marker(Marker::Next).value(Index);
  std::string Name = K.Names[K.carried(Index)->getArgNo()];
  if (Why == Reason::CheapRecurrence &&
      accumulationOf(
          *K.carried(Index),
          [](const Instruction &I) { return !isa<Marker>(I); },
          [](const Value *) { return false; }) == Accumulation::Sum)
    Name = Name.empty() ? "a floating-point sum"
                        : "the floating-point sum " + Name;
  return refuse(Why, dyn_cast<Instruction>(Next), Name);
}
