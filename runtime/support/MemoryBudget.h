//===- MemoryBudget.h - One limit on all the runtime's memory ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_MEMORYBUDGET_H
#define SPWAVE_RUNTIME_SUPPORT_MEMORYBUDGET_H

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace spwave::rt {

/// The library's operator new charges it, and throws std::bad_alloc where it
/// would be exceeded. So whatever copes with a full heap copes with the budget.
class MemoryBudget {
public:
  /// Smaller blocks are bookkeeping. They are free, and never refused.
  static constexpr size_t LeastCharged = 1024;

  size_t limit() const { return Limit.load(std::memory_order_relaxed); }
  size_t used() const { return Used.load(std::memory_order_relaxed); }
  void setLimit(size_t Bytes) { Limit.store(Bytes, std::memory_order_relaxed); }

  bool take(size_t Bytes) {
    if (Bytes < LeastCharged)
      return true;
    if (Bytes > limit())
      return false;
    if (Used.fetch_add(Bytes, std::memory_order_relaxed) <= limit() - Bytes)
      return true;
    giveBack(Bytes);
    return false;
  }
  void giveBack(size_t Bytes) {
    if (Bytes >= LeastCharged)
      Used.fetch_sub(Bytes, std::memory_order_relaxed);
  }

private:
  std::atomic<size_t> Limit = PTRDIFF_MAX, Used = 0;
};

inline constinit MemoryBudget ExtraMemory;

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_MEMORYBUDGET_H
