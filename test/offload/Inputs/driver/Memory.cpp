//===- Memory.cpp - The memory of the simulated GPU -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory.h"
#include "Program.h"

using namespace simulator;

Status Memory::allocate(uint64_t Size, uint64_t &Address) {
  if (!Size)
    return Status::InvalidValue;
  if (Size > Capacity - Used)
    return Status::OutOfMemory;
  Address = Base + Blocks.size() * Spacing;
  Blocks.emplace_back(Size, uint8_t(Junk));
  Used += Size;
  return Status::Success;
}

Status Memory::release(uint64_t Address) {
  if (Address % Spacing || !find(Address, 1))
    return Status::InvalidValue;
  std::vector<uint8_t> Block = std::move(Blocks[(Address - Base) / Spacing]);
  Used -= Block.size();
  return Status::Success;
}
