//===- Diversion.h - Signals that must stay on the main thread --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Linux gives the process's signals to the main thread unless that blocks
/// them, as it does during a visit. Time limits and interactive programs rely
/// on the main thread getting them, when their handlers jump.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_DIVERSION_H
#define SPWAVE_RUNTIME_OS_DIVERSION_H

namespace spwave::rt {

/// Whether the visit under way is diverting such a signal to another thread.
bool isDiverting();

/// Whether a visit would, as of the last millisecond. This blocks no signal,
/// and is safe in a handler.
bool wouldDivert();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_DIVERSION_H
