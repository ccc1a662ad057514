//===- IndexSet.h - An ordered set of small numbers -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_INDEXSET_H
#define SPWAVE_RUNTIME_SCHEDULER_INDEXSET_H

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace spwave::rt {

/// A tree of bit sets, in which each bit says whether a word below it has any.
/// Unlike a heap, it costs the same however many numbers it holds.
class IndexSet {
public:
  static constexpr uint32_t None = UINT32_MAX;

  /// The set can hold the numbers up to \p Bound.
  explicit IndexSet(uint32_t Bound) {
    do
      Levels.emplace_back(Bound = Bound / Bits + 1);
    while (Bound > 1);
  }

  void insert(uint32_t Index) {
    for (std::vector<uint64_t> &Words : Levels) {
      uint64_t &Word = Words[Index / Bits];
      if (std::exchange(Word, Word | bit(Index)))
        return;
      Index /= Bits;
    }
  }

  void erase(uint32_t Index) {
    for (std::vector<uint64_t> &Words : Levels) {
      Words[Index / Bits] &= ~bit(Index);
      if (Words[Index / Bits])
        return;
      Index /= Bits;
    }
  }

  bool contains(uint32_t Index) const {
    return Levels.front()[Index / Bits] & bit(Index);
  }

  /// The lowest member that is at least \p Index, or None.
  uint32_t lowestFrom(uint32_t Index) const {
    for (std::size_t Level = 0; Level < Levels.size(); ++Level) {
      uint64_t Word = Levels[Level][Index / Bits] & -bit(Index);
      if (!Word) {
        Index = Index / Bits + 1;
        continue;
      }
      Index = Index / Bits * Bits + std::countr_zero(Word);
      while (Level-- != 0)
        Index = Index * Bits + std::countr_zero(Levels[Level][Index]);
      return Index;
    }
    return None;
  }

private:
  static constexpr uint32_t Bits = 64;
  static uint64_t bit(uint32_t Index) { return uint64_t{1} << Index % Bits; }

  std::vector<std::vector<uint64_t>> Levels;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_INDEXSET_H
