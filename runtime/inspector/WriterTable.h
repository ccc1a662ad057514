//===- WriterTable.h - The nearest writer of each address -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_WRITERTABLE_H
#define SPWAVE_RUNTIME_INSPECTOR_WRITERTABLE_H

#include "runtime/memory/MemoryProbe.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

namespace spwave::rt {

/// A sparse map from cell numbers to writers, initially zero.
class WriterTable {
public:
  /// A cell is 2^CellShift bytes. Any size is sound: an access claims all the
  /// cells that it touches.
  int CellShift = 0;
  bool ProbesPages = true; ///< To notice wild indices early.

  /// Each array's segments have cells of their own, far above any address.
  static uintptr_t cellOfSegment(uint32_t Array, int64_t Segment) {
    return Segment - (uintptr_t{Array + 1} << 44);
  }

  uint32_t &operator[](uintptr_t Cell) {
    uintptr_t Number = Cell / PageCells;
    Shortcut &Recent = Shortcuts[Number % NumShortcuts];
    if (Recent.Number != Number)
      Recent = {Number, &page(Cell)};
    return (*Recent.Target)[Cell % PageCells];
  }

  /// As many of the cells from \p First to \p Last as lie together.
  std::span<uint32_t> from(uintptr_t First, uintptr_t Last) {
    return {&(*this)[First],
            std::min(Last - First + 1, PageCells - First % PageCells)};
  }

  template <typename Visitor>
  void forEach(uintptr_t First, uintptr_t Last, Visitor Visit) {
    if (First == Last)
      return Visit((*this)[First]);
    while (First <= Last) {
      std::span Cells = from(First, Last);
      First += Cells.size();
      std::ranges::for_each(Cells, Visit);
    }
  }

private:
  static constexpr size_t PageCells = 256, NumShortcuts = 4096;
  using Page = std::array<uint32_t, PageCells>;
  struct Shortcut {
    uintptr_t Number = UINTPTR_MAX;
    Page *Target = nullptr;
  };

  Page &page(uintptr_t Cell) {
    if (Pages.size() * sizeof(Page) > MaxTraceBytes)
      throw GiveUp(SerialReason::OverLimit);
    auto [Place, IsNew] = Pages.try_emplace(Cell / PageCells);
    if (IsNew && ProbesPages && Cell <= MaxOffset)
      noteNewPage(Cell << CellShift);
    return Place->second;
  }

  /// Indices that a guard keeps the loop from using can take a page each.
  void noteNewPage(uintptr_t Address) {
    constexpr size_t PagesPerProbe = 61;
    if (Pages.size() % PagesPerProbe != 0 || isReadable(Address, Address + 1))
      return;
    WildBytes += PagesPerProbe * sizeof(Page);
    if (WildBytes > MaxWildTraceBytes)
      throw GiveUp(SerialReason::WildIndices);
  }

  size_t WildBytes = 0; ///< An estimate.
  std::unordered_map<uintptr_t, Page> Pages;
  std::vector<Shortcut> Shortcuts = std::vector<Shortcut>(NumShortcuts);
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_WRITERTABLE_H
