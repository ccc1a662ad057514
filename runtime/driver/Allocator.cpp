//===- Allocator.cpp - The library's own operator new ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The C++ library is linked statically, and its other forms call these.
///
//===----------------------------------------------------------------------===//

#include "runtime/support/Gate.h"
#include "runtime/support/MemoryBudget.h"
#include <cstdlib>
#include <new>

using namespace spwave::rt;

namespace {
struct alignas(std::max_align_t) Header {
  size_t Bytes;
};
} // namespace

void *operator new(size_t Bytes) {
  GatePass Pass;
  if (!ExtraMemory.take(Bytes))
    throw std::bad_alloc();
  void *Block = std::malloc(sizeof(Header) + Bytes);
  if (!Block) {
    ExtraMemory.giveBack(Bytes);
    throw std::bad_alloc();
  }
  return new (Block) Header{Bytes} + 1;
}

void operator delete(void *Memory) noexcept {
  if (!Memory)
    return;
  GatePass Pass;
  Header *Block = static_cast<Header *>(Memory) - 1;
  ExtraMemory.giveBack(Block->Bytes);
  std::free(Block);
}

void operator delete(void *Memory, size_t) noexcept { operator delete(Memory); }
