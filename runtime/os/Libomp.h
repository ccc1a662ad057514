//===- Libomp.h - LLVM's OpenMP runtime, as a library -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_LIBOMP_H
#define SPWAVE_RUNTIME_OS_LIBOMP_H

#include <cstddef>
#include <cstdint>

namespace spwave::rt {

/// The functions are taken from the library itself. The program may have others
/// of the same names, from libgomp or as stand-ins.
struct Libomp {
  /// libomp's ident_t.
  struct Location {
    int32_t Reserved1, Flags, Reserved2, Reserved3;
    const char *Text;
  };
  static constexpr Location Here = {0, /*KMP_IDENT_KMPC*/ 2, 0, 0,
                                    ";unknown;spwave;0;0;;"};
  using Microtask = void (*)(int32_t *GlobalThread, int32_t *Thread, void *);

  /// Returns false if there is no libomp, or it lacks a function.
  bool load();
  /// Has the C library forget libomp's fork handlers, as it would on unloading
  /// it. Nothing may use libomp afterwards.
  void retire() const;

  bool IsComplete = false;
  bool IsShared = false; ///< The program had loaded it.

  void (*Fork)(const Location *, int32_t NumArgs, Microtask, ...);
  int32_t (*TeamSize)(const Location *);
  int32_t (*KnownThreads)(const Location *);
  int32_t (*GlobalThread)(const Location *);
  void (*PushTeamSize)(const Location *, int32_t Thread, int32_t Count);
  int (*Pause)(int Level);
  size_t (*GetStackBytes)();
  void (*SetStackBytes)(size_t);
  int (*GetBlockTime)();
  void (*SetBlockTime)(int Milliseconds);
  int (*ActiveLevel)();
  int (*MaxActiveLevels)();
  int (*MaxThreads)();
  int (*NumProcs)();
  int (*ProcBind)();
  int (*ThreadLimit)();
  int (*GetDynamic)();
  void (*SetDynamic)(int);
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

/// Whether the program was linked with it.
bool isLibompLinked();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_LIBOMP_H
