//===- Cores.h - How many threads can really run at once ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_CORES_H
#define SPWAVE_RUNTIME_OS_CORES_H

#include <filesystem>
#include <optional>

namespace spwave::rt {

/// The whole processors' worth of time that control groups allow the process,
/// and at least one. Nothing if there is no limit. \p Root is "/" but in tests.
std::optional<unsigned> cpuQuota(const std::filesystem::path &Root);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_CORES_H
