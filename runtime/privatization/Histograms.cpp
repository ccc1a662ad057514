//===- Histograms.cpp - Private copies of histograms ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/privatization/Histograms.h"
#include "runtime/os/Host.h"
#include "runtime/support/Limits.h"
#include <cerrno>
#include <cstring>
#include <functional>
#include <limits>
#include <new>

using namespace spwave::rt;

/// Calls \p Use with an operation on integers of type \p T, and its identity.
template <typename T, typename User>
static void withOperation(uint32_t Operation, User Use) {
  using Signed = std::make_signed_t<T>;
  constexpr T Ones = std::numeric_limits<T>::max();
  switch (Operation) {
  case SPWAVE_AND:
    return Use(std::bit_and<T>(), Ones);
  case SPWAVE_OR:
    return Use(std::bit_or<T>(), T{0});
  case SPWAVE_XOR:
    return Use(std::bit_xor<T>(), T{0});
  case SPWAVE_SIGNED_MIN:
    return Use(std::ranges::min, std::numeric_limits<Signed>::max());
  case SPWAVE_SIGNED_MAX:
    return Use(std::ranges::max, std::numeric_limits<Signed>::min());
  case SPWAVE_UNSIGNED_MIN:
    return Use(std::ranges::min, Ones);
  case SPWAVE_UNSIGNED_MAX:
    return Use(std::ranges::max, T{0});
  default:
    return Use(std::plus<T>(), T{0});
  }
}

template <typename User> static void withOperation(BinType Type, User Use) {
  switch (Type.Bytes) {
  case sizeof(uint8_t):
    return withOperation<uint8_t>(Type.Operation, Use);
  case sizeof(uint16_t):
    return withOperation<uint16_t>(Type.Operation, Use);
  case sizeof(uint32_t):
    return withOperation<uint32_t>(Type.Operation, Use);
  default:
    return withOperation<uint64_t>(Type.Operation, Use);
  }
}

Histograms::Histograms(BinType Type, unsigned Arrays, unsigned Copies,
                       size_t MaxBytes, RangeList Forbidden)
    : Type(Type), Arrays(Arrays), Copies(Copies),
      Forbidden(std::move(Forbidden)), Windows(size_t{Copies} * Arrays) {
  MaxWindowBytes = static_cast<int64_t>(MaxBytes / Windows.size());
  for (Window &W : Windows)
    W.Owner = this;
}

bool Histograms::Window::widen(uintptr_t Address) noexcept {
  int64_t Size = Owner->Type.Bytes;
  if (Address % Size != 0 || Address > MaxOffset)
    return false;
  Range Needed = {static_cast<int64_t>(Address),
                  static_cast<int64_t>(Address) + Size};
  Range Old = bytes ? addresses() : Range{Needed.High, Needed.Low};
  Needed = {std::min(Needed.Low, Old.Low), std::max(Needed.High, Old.High)};

  const RangeList &Others = Owner->Forbidden;
  auto Above = std::ranges::upper_bound(Others, Needed.Low, {}, &Range::High);
  Range Free = {Above == Others.begin() ? 0 : std::prev(Above)->High,
                Above == Others.end() ? MaxOffset : Above->Low};
  if (Needed.High > Free.High || Needed.size() > Owner->MaxWindowBytes) {
    Refused = Needed;
    return false;
  }

  // The window about doubles, on the side where it was too short.
  constexpr int64_t LeastSlack = 1024;
  int64_t Slack = std::min(std::max(Needed.size(), LeastSlack),
                           (Owner->MaxWindowBytes - Needed.size()) / 2);
  auto Margin = [&](bool Grows, int64_t Room) {
    return Grows ? std::min(Slack, Room) / Size * Size : 0;
  };
  Range New = {Needed.Low - Margin(Needed.Low < Old.Low, Needed.Low - Free.Low),
               Needed.High +
                   Margin(Needed.High > Old.High, Free.High - Needed.High)};

  // The padding keeps other threads' windows off this one's cache lines.
  constexpr int64_t Padding = 64;
  int Errno = errno;
  std::unique_ptr<std::byte[]> Larger(new (std::nothrow)
                                          std::byte[New.size() + 2 * Padding]);
  errno = Errno;
  if (!Larger)
    return false;
  std::byte *Start = Larger.get() + Padding;
  withOperation(Owner->Type, [&]<typename T>(auto, T Identity) {
    std::fill_n(reinterpret_cast<T *>(Start), New.size() / Size, Identity);
  });
  if (bytes)
    std::memcpy(Start + (Old.Low - New.Low), copy, bytes);
  Memory = std::move(Larger);
  copy = Start;
  original = New.Low;
  bytes = New.size();
  return true;
}

Range Histograms::hull(unsigned Array) {
  Range All = {MaxOffset, 0};
  for (unsigned Copy = 0; Copy < Copies; ++Copy)
    if (Range Own = window(Copy, Array).addresses(); Own.size() != 0)
      All = {std::min(All.Low, Own.Low), std::max(All.High, Own.High)};
  return All;
}

size_t Histograms::numParts(unsigned Array) {
  return (std::max<int64_t>(hull(Array).size(), 0) + PartBytes - 1) / PartBytes;
}

Range Histograms::part(unsigned Array, size_t Index) {
  int64_t Low = hull(Array).Low + static_cast<int64_t>(Index) * PartBytes;
  return {Low, Low + PartBytes};
}

void Histograms::forbidAliases(RangeList Addresses) {
  if (Addresses.empty())
    return;
  RangeSet All;
  All.insert(Forbidden);
  All.insert(Addresses);
  Forbidden = All.list();
  Aliased = std::move(Addresses);
}

bool Histograms::metAlias() const {
  return std::ranges::any_of(Windows, [&](const Window &W) {
    return intersects(Aliased, {W.Refused}, 0);
  });
}

RangeList Histograms::covered() const {
  RangeSet All;
  for (const Window &W : Windows)
    if (W.bytes)
      All.insert(W.addresses());
  return All.list();
}

RangeList Histograms::changed() const {
  RangeSet All;
  withOperation(Type, [&]<typename T>(auto, T Identity) {
    for (const Window &W : Windows)
      W.forEachBin<T>(W.addresses(), [&](T Own, T *Original) {
        if (Own != Identity)
          All.insert(Range{reinterpret_cast<int64_t>(Original),
                           reinterpret_cast<int64_t>(Original + 1)});
      });
  });
  return All.list();
}

void Histograms::merge() noexcept {
  // Two of the arrays may be one, so they take turns.
  for (unsigned Array = 0; Array < Arrays; ++Array) {
    auto MergePart = [&](size_t Index) {
      Range Part = part(Array, Index);
      withOperation(Type, [&]<typename T>(auto Combine, T Identity) {
        for (unsigned Copy = 0; Copy < Copies; ++Copy)
          window(Copy, Array).forEachBin<T>(Part, [&](T Own, T *Original) {
            if (Own != Identity)
              *Original = Combine(*Original, Own);
          });
      });
    };
    parallelFor(numParts(Array), MergePart, Sequel::Program);
  }
}

int spwave_widen(spwave_scratch *Window, uintptr_t Address) {
  return static_cast<Histograms::Window *>(Window)->widen(Address);
}
