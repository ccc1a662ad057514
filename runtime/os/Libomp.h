//===- Libomp.h - Loads, starts and stops libomp --------------------------===//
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

#ifndef SPWAVE_RUNTIME_OS_LIBOMP_H
#define SPWAVE_RUNTIME_OS_LIBOMP_H

#include "runtime/support/Backoff.h"
#include <cstddef>
#include <cstdint>

namespace spwave::rt {

/// The functions are taken from the library itself. The program may have others
/// of the same names, from libgomp or as stand-ins.
struct Libomp {
  /// libomp's ident_t.
  struct Location {
    int32_t Reserved1 = 0;
    int32_t Flags = 2; // KMP_IDENT_KMPC
    int32_t Reserved2 = 0;
    int32_t Reserved3 = 0;
    const char *Text = ";unknown;spwave;0;0;;";
  };
  using Microtask = void (*)(int32_t *GlobalThread, int32_t *Thread, void *);

  void (*Fork)(const Location *, int32_t NumArgs, Microtask, ...);
  int32_t (*TeamSize)(const Location *);
  int32_t (*GlobalThread)(const Location *);
  void (*PushTeamSize)(const Location *, int32_t Thread, int32_t Count);
  int (*Pause)(int Level);
  size_t (*GetStackBytes)();
  void (*SetStackBytes)(size_t);
  int (*ActiveLevel)();
  int (*MaxActiveLevels)();
  int (*MaxThreads)();
  int (*NumProcs)();
  int (*ProcBind)();
  int (*ThreadLimit)();
  int (*GetDynamic)();
  void (*SetDynamic)(int);
};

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
  const Libomp *operator->() const { return Library; }

private:
  const Libomp *Library = nullptr;
};

/// Keeps LeakSanitizer from what is allocated during a scope. In a forked child
/// libomp forgets all its memory, which would count as the program's leak.
class LibompsMemory {
public:
  LibompsMemory();
  LibompsMemory(const LibompsMemory &) = delete;
  LibompsMemory &operator=(const LibompsMemory &) = delete;
  ~LibompsMemory();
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

/// What libomp has started for the calling thread.
struct TeamOfThread {
  unsigned Size = 0; ///< The most so far. Zero until libomp knows the thread.
  unsigned Affordable = UINT32_MAX;
  Backoff Retry;
};
TeamOfThread &teamOfThread();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_LIBOMP_H
