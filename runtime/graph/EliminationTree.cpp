//===- EliminationTree.cpp - Iterations that share no edge ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/graph/EliminationTree.h"
#include <utility>

using namespace spwave::rt;

EliminationTree::EliminationTree(const Graph &G, uint32_t Size)
    : Parent(Size, None), FirstChild(Size, None), NextSibling(Size, None),
      Work(Size), Weight(Size) {
  // An edge that is kept at its lower end waits in a list at the higher.
  struct Edge {
    uint32_t From, Next;
  };
  std::vector<Edge> Waiting;
  std::vector<uint32_t> FirstWaiting(G.size(), None), Shortcut(Size, None);
  auto Join = [&](uint32_t Earlier, uint32_t I) {
    while (Shortcut[Earlier] != None && Shortcut[Earlier] != I)
      Earlier = std::exchange(Shortcut[Earlier], I);
    if (std::exchange(Shortcut[Earlier], I) == I)
      return;
    Parent[Earlier] = I;
    NextSibling[Earlier] = std::exchange(FirstChild[I], Earlier);
    Weight[I] += Weight[Earlier];
  };
  G.forEachStretch([&](const Stretch &S) {
    for (uint32_t I = S.Begin; I < std::min(S.End, Size); ++I) {
      Weight[I] = Work[I] = S.Work + 1;
      S.forEachPredecessor([&](int32_t Distance) { Join(I + Distance, I); });
      for (uint32_t Next = FirstWaiting[I]; Next != None;
           Next = Waiting[Next].Next)
        Join(Waiting[Next].From, I);
      S.forEachSuccessor([&](int32_t Distance) {
        Waiting.push_back(
            {I, std::exchange(FirstWaiting[I + Distance], Waiting.size())});
      });
    }
  });
}
