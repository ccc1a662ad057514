//===- Tracer.h - Records some iterations of one loop -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One loop is traced at a time, from the start of any of its iterations until
/// it ends or the trace is full.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEASURING_TRACER_H
#define SPWAVE_RUNTIME_MEASURING_TRACER_H

#include "runtime/probes.h"

namespace spwave::rt {

// These serve spwave_iterate, spwave_depart and spwave_note, outside a visit.
void traceIteration(spwave_thread &Thread, uint8_t *Site);
void traceDeparture(spwave_thread &Thread);
void traceEvent(uint32_t Event, const void *Address, uint64_t Bytes);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEASURING_TRACER_H
