//===- LastWrites.cpp - What a work array is left with --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/privatization/LastWrites.h"
#include <cstring>

using namespace spwave::rt;

void LastWrites::collect(uint32_t Tile) noexcept {
  auto *Own = static_cast<std::byte *>(Copy.copy), *Marks = Own + Copy.bytes;
  for (size_t Byte = 0; Byte < Copy.bytes; ++Byte)
    if (Marks[Byte] != std::byte())
      keep(Byte, Tile + 1, Own[Byte]);
  std::memset(Marks, 0, Copy.bytes);
}

void LastWrites::merge(const LastWrites &Other) noexcept {
  for (size_t Byte = 0; Byte < Copy.bytes; ++Byte)
    keep(Byte, Other.Writers[Byte], Other.Values[Byte]);
}

void LastWrites::apply() const noexcept {
  for (size_t Byte = 0; Byte < Copy.bytes; ++Byte)
    if (Writers[Byte])
      reinterpret_cast<std::byte *>(Copy.original)[Byte] = Values[Byte];
}
