//===- Verifier.cpp - Invariants of the compiler --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Verifier.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace spwave;

void spwave::verifyKernel(const Kernel &K) {
  if (!SPWAVE_ASSERTIONS)
    return;
  Function &F = *K.Body;
  SPWAVE_ASSERT(!verifyFunction(F, &errs()), "a kernel is not valid IR");
  SPWAVE_ASSERT(F.arg_size() == K.NumInputs + 1 + K.numCarried() &&
                    K.Names.size() == F.arg_size() &&
                    K.iteration()->getType()->isIntegerTy(64),
                "a kernel takes inputs, an iteration and carried values");
  SmallVector<Marker *> Next = findMarkers(F, Marker::Next);
  SPWAVE_ASSERT(Next.size() == 1 &&
                    Next[0]->arg_size() == Marker::FirstValue + K.numCarried(),
                "a kernel hands on each carried value once");
  for (const BasicBlock &Block : F)
    SPWAVE_ASSERT(&Block == Next[0]->getParent()
                      ? isa<ReturnInst>(Block.getTerminator())
                      : isa<BranchInst>(Block.getTerminator()),
                  "a kernel has one way out, after its Next marker");
  for (unsigned Index = 0; Index < K.numCarried(); ++Index)
    SPWAVE_ASSERT(
        K.isInput(K.start(Index)) &&
            all_equal({K.start(Index)->getType(), K.carried(Index)->getType(),
                       Next[0]->value(Index)->getType()}),
        "a carried value starts as an input, and keeps its type");
}
