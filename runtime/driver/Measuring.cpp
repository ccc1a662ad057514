//===- Measuring.cpp - The entry points of probes -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Process.h"
#include "runtime/measuring/Measurement.h"
#include "runtime/measuring/Tracer.h"
#include "runtime/os/Host.h"
#include "runtime/probes.h"

using namespace spwave::rt;

spwave_thread *spwave_attach() { return &attachThread(); }

void spwave_register(spwave_module *Module) {
  if (Module->abi_version == SPWAVE_ABI_VERSION && isReportWanted())
    visit([&](Caller &) {
      if (canThrow())
        reasonOfFailure([&] { registerModule(*Module); });
    });
}

void spwave_iterate(spwave_thread *Thread, uint8_t *Site) {
  traceIteration(*Thread, Site);
}

void spwave_depart(spwave_thread *Thread) { traceDeparture(*Thread); }

void spwave_note(const spwave_module *Module, uint32_t Event,
                 const void *Address, uint64_t Bytes) {
  if (Module->first_event != SPWAVE_NO_EVENT)
    traceEvent(Module->first_event + Event, Address, Bytes);
}
