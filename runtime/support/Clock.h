//===- Clock.h - Elapsed time ---------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_CLOCK_H
#define SPWAVE_RUNTIME_SUPPORT_CLOCK_H

#include <chrono>
#include <cstdint>
#include <ctime>

namespace spwave::rt {

using Nanoseconds = int64_t;
constexpr Nanoseconds Microsecond = 1000, Millisecond = 1000 * Microsecond;

inline Nanoseconds now() {
  return std::chrono::nanoseconds(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

/// How long the calling thread has run.
inline Nanoseconds threadTime() {
  timespec Time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Time);
  return Time.tv_sec * 1000 * Millisecond + Time.tv_nsec;
}

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_CLOCK_H
