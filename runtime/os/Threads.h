//===- Threads.h - The process's threads, as the kernel sees them ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_THREADS_H
#define SPWAVE_RUNTIME_OS_THREADS_H

#include <span>
#include <sys/types.h>

namespace spwave::rt {

/// Zero if the kernel will not say.
unsigned countThreads();

/// Whether every thread but the caller and \p Ignored waits, with no time
/// limit, for another to wake it, and can run no signal's handler. Then none
/// will run until the caller lets it.
bool areOthersAsleep(std::span<const pid_t> Ignored);

/// Whether such a thread can run the handler of \p Signal.
bool mayOthersHandle(int Signal, std::span<const pid_t> Ignored);

/// The kernel counts a thread a little longer than it takes to join it, and for
/// as long as a debugger likes. This waits for the first.
void awaitEndOf(pid_t Thread);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_THREADS_H
