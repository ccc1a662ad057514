//===- Status.h - What /proc says of a thread -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_STATUS_H
#define SPWAVE_RUNTIME_OS_STATUS_H

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <sys/types.h>

namespace spwave::rt {

struct StatusField {
  std::string_view Key;           ///< With its colon.
  std::optional<uint64_t> &Value; ///< Left alone if the kernel does not say.
  int Radix = 10;
};

/// Reads the status file of \p Thread, or of the caller for zero. Throws
/// nothing, and keeps errno.
void readStatus(pid_t Thread, std::initializer_list<StatusField> Fields);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_STATUS_H
