//===- Process.h - The runtime's place in the process ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime's state is created on first use and never destroyed, so loops
/// may run before and after main. All of it is for use during a visit.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_PROCESS_H
#define SPWAVE_RUNTIME_DRIVER_PROCESS_H

#include "runtime/driver/LoopDriver.h"
#include <map>

namespace spwave::rt {

struct Process : Context {
  Process();

  // Context::Lock guards these too.
  std::vector<std::unique_ptr<LoopDriver>> Loops;
  /// Those that are under way, and any that a signal's handler has jumped out
  /// of, until another call is made in the same place.
  std::map<const spwave_call *, std::unique_ptr<Execution>> Executions;
};

/// The first call may throw std::bad_alloc.
Process &process();

/// Whether there has been the memory that it takes to throw. Ask before
/// anything is allocated.
bool canThrow();

/// Whether SPWAVE_REPORT is set at this moment.
bool isReportWanted();

/// Writes the run report, if one is wanted and this is the first time. If it
/// leaves out some calls, \p Omitted says why.
void report(const char *Omitted);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_PROCESS_H
