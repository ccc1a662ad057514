//===- ResourceProbe.h - Whether memory and threads are to be had ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// libomp ends the process when it is denied memory or a thread. So the runtime
/// first takes what libomp is going to need, and gives it back. Another thread
/// or process may still get there first. All of these may set errno.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_RESOURCEPROBE_H
#define SPWAVE_RUNTIME_OS_RESOURCEPROBE_H

#include <cstddef>

namespace spwave::rt {

/// Whether the heap could grow by \p Bytes.
bool canMap(size_t Bytes) noexcept;

/// Whether \p Count more threads could run at once, and leave the program as
/// much address space as they take.
bool canStartThreads(unsigned Count, size_t StackBytes) noexcept;

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_RESOURCEPROBE_H
