//===- Coarsener.cpp - Fewer edges for tiny iterations --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/graph/Coarsener.h"
#include <algorithm>

using namespace spwave::rt;

void Coarsener::coarsen(std::vector<int32_t> &Edges,
                        std::span<spwave_tally> Tallies) {
  auto Begin = static_cast<uint32_t>(EndOfRun.size());
  auto HasNearEdge = [&](uint32_t I) {
    return std::any_of(
        Edges.begin() + Tallies[I - 1].edges, Edges.begin() + Tallies[I].edges,
        [&](int32_t Distance) { return -Distance <= int64_t{Length}; });
  };
  std::vector<uint32_t> Ends(Tallies.size());
  Result.clear();
  for (uint32_t First = 0, End = 1, Next = 0; First < Tallies.size();
       First = End++) {
    while (End < Tallies.size() && End - First < Length && HasNearEdge(End))
      ++End;
    uint32_t Head = Begin + First;
    EndOfRun.resize(Begin + End, Begin + End - 1);
    auto Own = std::ssize(Result);
    for (uint32_t I = First; I < End; ++I)
      for (; Next < Tallies[I].edges; ++Next) {
        auto Distance =
            static_cast<int32_t>(EndOfRun[Begin + I + Edges[Next]] - Head);
        // Repeats lie close together, and do no harm if they are missed.
        constexpr ptrdiff_t Recent = 8;
        if (Distance < 0 &&
            std::find(Result.begin() +
                          std::max(Own, std::ssize(Result) - Recent),
                      Result.end(), Distance) == Result.end())
          Result.push_back(Distance);
      }
    Ends[First] = Result.size();
    for (uint32_t I = First + 1; I < End; ++I) {
      Result.push_back(-1);
      Ends[I] = Result.size();
    }
  }
  for (size_t I = 0; I < Tallies.size(); ++I)
    Tallies[I].edges = Ends[I];
  std::swap(Edges, Result);
}
