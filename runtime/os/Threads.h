//===- Threads.h - The process's threads, as the kernel sees them ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_THREADS_H
#define SPWAVE_RUNTIME_OS_THREADS_H

#include "runtime/os/Signals.h"
#include "runtime/support/Clock.h"
#include <span>
#include <sys/types.h>
#include <thread>

namespace spwave::rt {

/// Returns whether \p IsDone has come to hold in time.
template <typename Callable>
bool napUntil(Callable IsDone, Nanoseconds Patience = 1'000'000'000) {
  for (Nanoseconds End = now() + Patience; !IsDone();) {
    if (now() > End)
      return false;
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
  return true;
}

/// Zero if the kernel will not say.
unsigned countThreads();

/// The processors of the machine that no task wants but \p Own of the caller's.
/// The largest number if the kernel will not say. Throws nothing.
unsigned countFreeCores(unsigned Own);

/// Whether \p Thread is still listed, but has ended.
bool hasEnded(pid_t Thread);

/// Whether \p Thread has a core at this moment.
bool isRunning(pid_t Thread);

/// Whether every thread but the caller and \p Ignored waits, with no time
/// limit, for another to wake it, and can run no signal's handler. Then none
/// will run until the caller lets it.
bool areOthersAsleep(std::span<const pid_t> Ignored);

/// The kernel counts a thread a little longer than it takes to join it, and for
/// as long as a debugger likes. This waits for the first.
void awaitEndOf(pid_t Thread);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_THREADS_H
