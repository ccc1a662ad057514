//===- LastWrites.h - What a work array is left with ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// If only some iterations fill a work array, as under a mask, the last need
/// not be among them. Each byte must then end up as the last tile to write it
/// has left it.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_PRIVATIZATION_LASTWRITES_H
#define SPWAVE_RUNTIME_PRIVATIZATION_LASTWRITES_H

#include "runtime/abi.h"
#include <cstddef>
#include <cstdint>
#include <vector>

namespace spwave::rt {

/// What one thread has written to its copy of one SPWAVE_MARKED array.
class LastWrites {
public:
  /// The marks of \p Copy must start as zeros.
  explicit LastWrites(const spwave_scratch &Copy)
      : Copy(Copy), Values(Copy.bytes), Writers(Copy.bytes) {}

  /// Takes in what \p Tile has just written, and clears the marks.
  void collect(uint32_t Tile) noexcept;
  /// Keeps the later of each two writes.
  void merge(const LastWrites &Other) noexcept;
  /// Makes the writes in the program's array.
  void apply() const noexcept;

private:
  void keep(size_t Byte, uint32_t Writer, std::byte Value) {
    if (Writer <= Writers[Byte])
      return;
    Writers[Byte] = Writer;
    Values[Byte] = Value;
  }

  spwave_scratch Copy;
  std::vector<std::byte> Values;
  /// For each byte, one more than the number of its tile, or zero.
  std::vector<uint32_t> Writers;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_PRIVATIZATION_LASTWRITES_H
