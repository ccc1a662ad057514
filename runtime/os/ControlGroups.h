//===- ControlGroups.h - The limits of a container or a job -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_CONTROLGROUPS_H
#define SPWAVE_RUNTIME_OS_CONTROLGROUPS_H

#include <cstdint>
#include <filesystem>
#include <optional>

namespace spwave::rt {

// Each returns nothing if there is no limit. \p Root is "/" but in tests.

/// The whole processors' worth of time that the process may use, and at least
/// one.
std::optional<unsigned> cpuQuota(const std::filesystem::path &Root);

/// The bytes that it could take before the kernel would swap or kill.
std::optional<uint64_t> spareMemory(const std::filesystem::path &Root);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_CONTROLGROUPS_H
