//===- Registry.h - The sites and events of all modules ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEASURING_REGISTRY_H
#define SPWAVE_RUNTIME_MEASURING_REGISTRY_H

#include "runtime/probes.h"
#include <optional>
#include <string>
#include <vector>

namespace spwave::rt {

/// It numbers sites, events and texts across modules. It holds copies, since a
/// library may be unloaded before the report is written.
struct Registry {
  static constexpr uint32_t MaxSites = 1 << 18;

  /// Redirects \p Module to the numbers that it is given. Throws
  /// std::bad_alloc, and has then left \p Module as it was.
  void add(spwave_module &Module);

  /// Nothing if the site's module has not been added. It needs no lock.
  std::optional<uint32_t> numberOf(const uint8_t *Site) const {
    uintptr_t Offset = reinterpret_cast<uintptr_t>(Site) -
                       reinterpret_cast<uintptr_t>(Wanted.data());
    return Offset < MaxSites ? std::optional<uint32_t>(Offset) : std::nullopt;
  }

  std::vector<uint8_t> Wanted = std::vector<uint8_t>(MaxSites);
  /// Whether a site is known to run serially, so that a trace disturbs no
  /// tuner.
  std::vector<uint8_t> IsSerial = std::vector<uint8_t>(MaxSites);
  /// For each site, the number of its text.
  std::vector<uint32_t> Sites;
  std::vector<spwave_event> Events;
  std::vector<std::string> Texts; ///< JSON values.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEASURING_REGISTRY_H
