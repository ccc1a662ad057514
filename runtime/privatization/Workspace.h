//===- Workspace.h - Memory that one call needs while it runs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Fresh pages cost more than the copy that goes into them, so the memory of
/// one call is kept for the next.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_PRIVATIZATION_WORKSPACE_H
#define SPWAVE_RUNTIME_PRIVATIZATION_WORKSPACE_H

#include "runtime/support/Limits.h"
#include "runtime/support/MemoryBudget.h"
#include "runtime/support/SerialReason.h"
#include <memory>
#include <utility>

namespace spwave::rt {

class Workspace {
public:
  /// Returns \p Bytes bytes with any contents, in place of those returned
  /// before. Throws GiveUp past MaxWorkspaceBytes.
  std::byte *reserve(size_t Bytes) {
    if (Bytes > MaxWorkspaceBytes)
      throw GiveUp(SerialReason::OverLimit);
    if (Bytes > capacity()) {
      Memory.reset();
      Memory = std::make_unique_for_overwrite<std::byte[]>(Bytes);
      Capacity = Bytes;
    }
    return Memory.get();
  }
  size_t capacity() const { return Memory ? Capacity : 0; }

private:
  std::unique_ptr<std::byte[]> Memory;
  size_t Capacity = 0;
};

/// Keeps the largest workspace that is not in use. Not thread-safe.
class WorkspacePool {
public:
  Workspace borrow() { return std::exchange(Spare, {}); }
  void giveBack(Workspace Used) {
    if (Used.capacity() > Spare.capacity() &&
        Used.capacity() <= ExtraMemory.limit() / KeptShare)
      Spare = std::move(Used);
  }

private:
  /// More than this part of the budget might starve the program.
  static constexpr size_t KeptShare = 64;

  Workspace Spare;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_PRIVATIZATION_WORKSPACE_H
