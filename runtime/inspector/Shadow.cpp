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

template <typename T>
static void widen(std::vector<T> &Table, size_t Before, size_t Size) {
  std::vector<T> Wider(Size);
  std::ranges::copy(Table, Wider.data() + Before);
  Table = std::move(Wider);
}

void Shadow::cover(uintptr_t Address) {
  constexpr int64_t LeastGrowth = 1024;
  auto Offset = static_cast<int64_t>(Address - Base);
  Probe.readableAround({Address, Address + Bytes});
  if (Offset % Bytes)
    throw GiveUp(SerialReason::Overflow);
  int64_t Index = Offset / Bytes, Count = std::ssize(States);
  if (!Count)
    First = Index;
  // It may be that only the next element follows, or all up to there.
  int64_t Spare = std::max(Count, LeastGrowth);
  int64_t Low = Index < First ? Index - Spare : First;
  int64_t High = Index < First + Count ? First + Count : Index + Spare;
  if (High - Low > MaxShadowElements)
    throw GiveUp(SerialReason::OverLimit);
  widen(Values, (First - Low) * Bytes, (High - Low) * Bytes);
  widen(States, First - Low, High - Low);
  if (IsSettled)
    widen(Pins, First - Low, High - Low);
  First = Low;
  Window = {Base + First * Bytes, States.size(), Values.data(), States.data(),
            Pins.data()};
}

void Shadow::fetch(uint64_t Element) {
  uintptr_t Address = Window.original + Element * Bytes;
  Probe.readableAround({Address, Address + Bytes});
  copyUnchecked(&Values[Element * Bytes], reinterpret_cast<void *>(Address),
                Bytes);
  States[Element] = SPWAVE_FETCHED;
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
             std::memchr(Pins.data() + Element, 0, End - Element)) {
    Element = static_cast<const uint8_t *>(Next) - Pins.data();
    if (States[Element] == SPWAVE_UNKNOWN)
      fetch(Element);
    Pins[Element++] = 1;
    if (Element == End)
      break;
  }
}

RangeList Shadow::stored() const {
  return rangesWhere(
      First * Bytes, std::ssize(States), Bytes,
      [&](int64_t Element) { return States[Element] == SPWAVE_STORED; });
}
