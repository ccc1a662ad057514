//===- Workspace.cpp - Memory that one call needs while it runs -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/privatization/Workspace.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"

using namespace spwave::rt;

std::byte *Workspace::reserve(size_t Bytes) {
  if (Bytes > MaxWorkspaceBytes)
    throw GiveUp(SerialReason::OverLimit);
  if (Bytes > capacity()) {
    Memory.reset();
    Memory = std::make_unique_for_overwrite<std::byte[]>(Bytes);
    Capacity = Bytes;
  }
  return Memory.get();
}

void WorkspacePool::giveBack(Workspace Used) {
  if (Used.capacity() > Spare.capacity() && Used.capacity() <= MaxCacheBytes)
    Spare = std::move(Used);
}
