//===- Modules.h - The loops of modules that are unloaded -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A module's destructor cannot tell dlclose from exit, where it may be in a
/// sandbox and other threads may still run its loops. So it only queues those
/// loops, and the next call of any loop frees their schedules. Their drivers
/// stay, with their part of the report.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_MODULES_H
#define SPWAVE_RUNTIME_DRIVER_MODULES_H

#include "runtime/driver/LoopDriver.h"

namespace spwave::rt {

/// Has \p Loop forgotten once its module has been unloaded. \p Module is
/// spwave_loop_info::module. Needs Context::Lock, and throws std::bad_alloc.
void addToModule(LoopDriver &Loop, void **Module);

/// Frees the schedules of the modules that have been unloaded since the last
/// time. Needs no lock to be held.
void forgetUnloaded(Context &Shared);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_MODULES_H
