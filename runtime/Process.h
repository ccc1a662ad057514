//===- Process.h - The runtime's place in the process ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the runtime invisible to the program: no exception, errno value or
/// floating-point flag of its own gets out. Its state is created on first use
/// and never destroyed, so loops may run before and after main.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_PROCESS_H
#define SPWAVE_RUNTIME_PROCESS_H

#include "runtime/FloatState.h"
#include "runtime/LoopState.h"
#include <cerrno>
#include <deque>
#include <utility>

namespace spwave::rt {

struct Process : Context {
  Process();

  std::deque<LoopState> Loops;
};

/// The first call may throw std::bad_alloc.
Process &process();

/// Whether there has been the memory that it takes to throw. Ask before
/// anything is allocated.
bool canThrow();

/// Marks the thread as inside the runtime, and restores the program's errno and
/// floating-point environment on the way out.
class Visit {
public:
  Visit() : Nested(std::exchange(Inside, true)) {
    if (Environment.traps())
      Environment.withoutTraps().install();
  }
  ~Visit() {
    Environment.install();
    errno = Errno;
    Inside = Nested;
  }

  int Errno = errno;
  /// The runtime was interrupted, by a signal or by a hook in malloc.
  bool Nested;
  FloatState Environment = FloatState::current();

private:
  /// This model has all the library's thread-local storage allocated with the
  /// thread. After dlopen it would be on first use, and a failure would abort.
  [[gnu::tls_model("initial-exec")]] static inline thread_local bool Inside =
      false;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_PROCESS_H
