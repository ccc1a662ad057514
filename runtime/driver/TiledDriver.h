//===- TiledDriver.h - Preparing one call of a tiled loop -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The compiler has proved which iterations of a tiled loop are independent,
/// provided that its arrays do not overlap. That is checked anew for each call,
/// so nothing is cached and the first call gains as much as any.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_TILEDDRIVER_H
#define SPWAVE_RUNTIME_DRIVER_TILEDDRIVER_H

#include "runtime/executor/Assignment.h"
#include "runtime/settings/Settings.h"

namespace spwave::rt {

/// Throws GiveUp if \p C must run serially, and has then changed nothing.
Assignment assignTiles(const Call &C, ScheduleSetting Setting,
                       unsigned Threads);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_TILEDDRIVER_H
