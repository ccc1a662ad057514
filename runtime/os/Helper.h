//===- Helper.h - A thread that works while the program runs ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_HELPER_H
#define SPWAVE_RUNTIME_OS_HELPER_H

#include <sys/types.h>

namespace spwave::rt {

/// Whether the calling thread is the helper. See Host.h.
bool isHelper();

/// The thread of the latest one, which may have ended. Zero if there was none.
pid_t latestHelper();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_HELPER_H
