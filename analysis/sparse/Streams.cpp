//===- Streams.cpp - Rows that a loop reads one after another -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/sparse/Streams.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace spwave;

/// More prefetches than these would cost short rows more than they gain.
static constexpr size_t MaxStreams = 3;

/// A value of the kernel that equals \p T at the end of \p Site, or null.
static Value *valueAt(const Term &T, const BasicBlock *Site,
                      const IndexModel &Model) {
  if (T.What == Term::Input)
    return T.Value;
  for (LoadInst *Load : T.Loads)
    if (Model.flow().Dominators.dominates(Load->getParent(), Site))
      return Load;
  return nullptr;
}

void spwave::addStream(const Region &R, IndexModel &Model,
                       SmallVectorImpl<Stream> &Streams) {
  const Term *Pointer = pointerIn(R.Low);
  if (!R.LoopsCovered || !Pointer || R.Low.parts().size() > 2 ||
      Model.flow().Loops.getLoopFor(R.Site) || Streams.size() == MaxStreams)
    return;

  Stream New = {R.Site, valueAt(*Pointer, R.Site, Model), nullptr, 0, 0, false};
  int64_t Direction = 0;
  for (auto [T, Factor] : R.Low.parts()) {
    if (T != Pointer) {
      New.Index = valueAt(*T, R.Site, Model);
      New.Scale = Factor;
    }
    if (T->What == Term::Load)
      Direction += Factor * T->Address.factorOf(Model.iteration());
  }
  New.Descends = Direction < 0;
  New.Pitch = std::max<uint64_t>(std::abs(New.Scale), pitchOf(R, Model));

  if (Direction && New.Pointer && (New.Index || !New.Scale) &&
      none_of(Streams,
              [&](const Stream &Old) { return Old.Pointer == New.Pointer; }))
    Streams.push_back(New);
}
