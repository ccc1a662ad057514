//===- Shadow.cpp - A replay's copy of one array --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Shadow.h"
#include "runtime/support/Limits.h"
#include "runtime/support/Unchecked.h"
#include <bit>
#include <cstring>

using namespace spwave::rt;

/// Gives \p Table \p Size bytes, and puts \p Before zeros before its contents.
template <typename T>
static void widen(FreshPages &Table, T *&Start, size_t Before, size_t Size) {
  if (Table && !Before) {
    growPages(Table, Size);
  } else {
    FreshPages Wider = mapPages(Size, Size, MADV_NORMAL);
    std::copy_n(Table.get(), Table.get_deleter().Bytes, Wider.get() + Before);
    Table = std::move(Wider);
  }
  Start = reinterpret_cast<T *>(Table.get());
}

void Shadow::cover(uintptr_t Address) {
  constexpr int64_t LeastGrowth = 1024;
  auto Offset = static_cast<int64_t>(Address - Base);
  Probe.readableAround({Address, Address + Bytes});
  if (Offset % Bytes)
    throw GiveUp(SerialReason::Overflow);
  int64_t Index = Offset / Bytes, Count = static_cast<int64_t>(Window.count);
  if (!Count)
    First = Index;
  // It may be that only the next element follows, or all up to there.
  int64_t Spare = std::max(Count, LeastGrowth);
  int64_t Low = Index < First ? Index - Spare : First;
  int64_t High = Index < First + Count ? First + Count : Index + Spare;
  if (High - Low > MaxShadowElements)
    throw GiveUp(SerialReason::OverLimit);
  widen(Values, Window.values, (First - Low) * Bytes, (High - Low) * Bytes);
  widen(States, Window.states, First - Low, High - Low);
  if (IsSettled)
    widen(Pins, Window.pins, First - Low, High - Low);
  First = Low;
  Window.original = Base + First * Bytes;
  Window.count = High - Low;
}

void Shadow::fetch(uint64_t Element) {
  uintptr_t Address = Window.original + Element * Bytes;
  Probe.readableAround({Address, Address + Bytes});
  copyUnchecked(&Window.values[Element * Bytes],
                reinterpret_cast<void *>(Address), Bytes);
  Window.states[Element] = SPWAVE_FETCHED;
  auto Offset = static_cast<int64_t>(Address - Base);
  Fetched.insert(Range{Offset, Offset + Bytes});
}

void Shadow::pin(uintptr_t Low, uintptr_t High) {
  int Shift = std::countr_zero<uint64_t>(Bytes);
  auto ElementAt = [&](uintptr_t Address) {
    return std::rotr(Address - Window.original, Shift);
  };
  for (uintptr_t End : {Low, High - Bytes})
    if (ElementAt(End) >= Window.count)
      cover(End);
  uint64_t Element = ElementAt(Low), End = ElementAt(High - Bytes) + 1;
  if (Element >= End)
    throw GiveUp(SerialReason::Overflow);
  // Most have been pinned before, by the previous walk over the same row.
  while (const void *Next =
             std::memchr(Window.pins + Element, 0, End - Element)) {
    Element = static_cast<const uint8_t *>(Next) - Window.pins;
    if (Window.states[Element] == SPWAVE_UNKNOWN)
      fetch(Element);
    Window.pins[Element++] = 1;
    if (Element == End)
      break;
  }
}

RangeList Shadow::stored() const {
  return rangesWhere(
      First * Bytes, static_cast<int64_t>(Window.count), Bytes,
      [&](int64_t Element) { return Window.states[Element] == SPWAVE_STORED; });
}
