//===- LibompUse.h - When libomp may be called ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// libomp expects a program that was written for it. Left alone it would
/// outlive the program's last thread, free its data at exit under a thread that
/// still uses it, and forget a thread before that thread's last destructor has
/// run.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_LIBOMPUSE_H
#define SPWAVE_RUNTIME_OS_LIBOMPUSE_H

#include "runtime/os/Libomp.h"
#include "runtime/os/Region.h"
#include "runtime/support/SerialReason.h"
#include <cstddef>
#include <cstdint>

namespace spwave::rt {

/// Lets the calling thread call libomp for the length of a scope.
class LibompUse {
public:
  /// Starts libomp, and makes the thread known to it, if need be.
  LibompUse();
  LibompUse(const LibompUse &) = delete;
  LibompUse &operator=(const LibompUse &) = delete;
  ~LibompUse();

  /// False if that would not be safe.
  explicit operator bool() const { return Library; }
  /// Why it would not be.
  static SerialReason obstacle();
  const Libomp *operator->() const { return Library; }
  const Libomp &operator*() const { return *Library; }

private:
  const Libomp *Library = nullptr;
};

/// Whether the program or the runtime has a use for libomp already.
bool isLibompPresent();

/// What a worker needs, with its copy of the program's thread-local data.
size_t neededStackBytes();

/// Whether any thread has a LibompUse.
bool isLibompInUse();

bool areTeamsStopped();

/// Whether the process is a copy, or a borrower, of the one that loaded the
/// runtime, and no fork handler has run. vfork and _Fork make those.
bool isUnannouncedChild();

/// That of the calling thread.
TeamOfThread &teamOfThread();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_LIBOMPUSE_H
