//===- SiteReport.h - The run report's sites and stacks ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_SITEREPORT_H
#define SPWAVE_RUNTIME_STATS_SITEREPORT_H

#include "runtime/measuring/Measurement.h"
#include "runtime/stats/Json.h"

namespace spwave::rt {

/// Adds the keys that only a measured run has. A site that no sample has met is
/// left out.
void addSites(Measurement &M, JsonObject &Report);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_SITEREPORT_H
