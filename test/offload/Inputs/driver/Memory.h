//===- Memory.h - The memory of the simulated GPU ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// No host can dereference a device address. Allocations lie 64 GiB apart and
/// their addresses are never reused, so a stray or stale access finds nothing.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_MEMORY_H
#define SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_MEMORY_H

#include "Status.h"

#include <cstdint>
#include <span>
#include <vector>

namespace simulator {

/// The \p Size bytes at \p Offset, or null unless all are in \p Bytes.
inline uint8_t *within(std::span<uint8_t> Bytes, uint64_t Offset,
                       uint64_t Size) {
  return Offset < Bytes.size() && Size <= Bytes.size() - Offset ? &Bytes[Offset]
                                                                : nullptr;
}

class Memory {
public:
  static constexpr uint64_t Capacity = uint64_t(1) << 30;

  Status allocate(uint64_t Size, uint64_t &Address);
  Status release(uint64_t Address);

  /// The \p Size bytes at \p Address, or null unless one allocation has all.
  uint8_t *find(uint64_t Address, uint64_t Size) {
    uint64_t Index = (Address - Base) / Spacing;
    return Index < Blocks.size()
               ? within(Blocks[Index], Address % Spacing, Size)
               : nullptr;
  }

private:
  static constexpr uint64_t Base = 0x4080'0000'0000'0000;
  static constexpr uint64_t Spacing = uint64_t(1) << 36;

  std::vector<std::vector<uint8_t>> Blocks;
  uint64_t Used = 0;
};

} // namespace simulator

#endif // SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_MEMORY_H
