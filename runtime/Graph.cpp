//===- Graph.cpp - Dependences between iterations -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Graph.h"

using namespace spwave::rt;

void LinkTable::setBlock(size_t Block, const int32_t *Links,
                         const spwave_tally *Tallies) {
  uint32_t Count = blockEnd(Block) - blockBegin(Block);
  std::vector<int32_t> Data(Count);
  Data.reserve(3 * Count + Tallies[Count - 1].links);

  spwave_tally Before = {0, 0};
  size_t Record = 0;
  for (uint32_t I = 0; I < Count; Before = Tallies[I++]) {
    std::span Own(Links + Before.links, Links + Tallies[I].links);
    auto Work = static_cast<int32_t>(Tallies[I].work);
    if (I == 0 || Data[Record] != Work ||
        !std::ranges::equal(Own, std::span(Data).subspan(Record + 2))) {
      Record = Data.size();
      Data.push_back(Work);
      Data.push_back(static_cast<int32_t>(Own.size()));
      Data.insert(Data.end(), Own.begin(), Own.end());
    }
    Data[I] = static_cast<int32_t>(Record);
  }
  Blocks[Block].assign(Data.begin(), Data.end());
}

void LinkTable::clearLinks() {
  for (uint32_t I = 0; I < Size; ++I) {
    std::vector<int32_t> &Block = Blocks[I / BlockSize];
    Block[Block[I % BlockSize] + 1] = 0;
  }
}
