//===- FreshPages.h - Memory straight from the kernel -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_FRESHPAGES_H
#define SPWAVE_RUNTIME_SUPPORT_FRESHPAGES_H

#include "runtime/support/Gate.h"
#include "runtime/support/MemoryBudget.h"
#include <memory>
#include <sys/mman.h>

namespace spwave::rt {

struct Unmap {
  void operator()(std::byte *Start) const {
    GatePass Pass;
    munmap(Start, Bytes);
    ExtraMemory.giveBack(Charged);
  }

  size_t Bytes = 0, Charged = 0;
};
using FreshPages = std::unique_ptr<std::byte, Unmap>;

/// Maps \p Bytes of zeros, of which \p Used count towards the budget, and gives
/// madvise \p Advice on them. Throws std::bad_alloc.
inline FreshPages mapPages(size_t Bytes, size_t Used, int Advice,
                           int Sharing = MAP_PRIVATE) {
  GatePass Pass;
  if (!ExtraMemory.take(Used))
    throw std::bad_alloc();
  void *Start = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                     Sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Start == MAP_FAILED) {
    ExtraMemory.giveBack(Used);
    throw std::bad_alloc();
  }
  madvise(Start, Bytes, Advice);
  return {static_cast<std::byte *>(Start), Unmap{Bytes, Used}};
}

/// Appends zeros until \p Pages, all of which count, have \p Bytes. They may
/// move, but are not copied. Throws std::bad_alloc.
inline void growPages(FreshPages &Pages, size_t Bytes) {
  GatePass Pass;
  size_t Old = Pages.get_deleter().Bytes;
  if (!ExtraMemory.take(Bytes))
    throw std::bad_alloc();
  void *Start = mremap(Pages.get(), Old, Bytes, MREMAP_MAYMOVE);
  ExtraMemory.giveBack(Start == MAP_FAILED ? Bytes : Old);
  if (Start == MAP_FAILED)
    throw std::bad_alloc();
  std::ignore = Pages.release();
  Pages = {static_cast<std::byte *>(Start), Unmap{Bytes, Bytes}};
}

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_FRESHPAGES_H
