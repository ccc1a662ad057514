//===- HandLoop.cpp - The ABI's protocol, written by hand -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/runtime/callers/HandLoop.h"
#include <algorithm>

using namespace spwave::test;

namespace {
struct Stop {
  spwave_verdict Verdict;
};

/// Keeps the hull of each access, and hands it over when the access leaves its
/// window or the inspection ends.
class Recorder : public Inspector {
public:
  Recorder(const std::vector<spwave_access> &Accesses,
           spwave_inspection &Findings)
      : Accesses(Accesses), Findings(Findings), Hulls(Accesses.size(), NoHull) {
  }

  bool isDirect() const override { return true; }

  void edge(uint64_t Other) override {
    if (Tally.edges == Findings.edge_capacity && !spwave_grow_edges(&Findings))
      stop(SPWAVE_STOPPED);
    Findings.edges[Tally.edges++] = static_cast<int32_t>(Other - Iteration);
  }

  void refute(uint32_t Property) override { Findings.refuted = Property + 1; }

  void flush(uint32_t Access) {
    spwave_record(&Findings, Access, Hulls[Access].low, Hulls[Access].high);
    Hulls[Access] = NoHull;
  }

  uint64_t Iteration = 0;
  spwave_tally Tally = {};

private:
  static constexpr spwave_range NoHull = {INTPTR_MAX, 0};

  void note(uint32_t Access, spwave_range Bytes, int64_t) override {
    if (Bytes.low >= Bytes.high)
      return;
    if (Findings.steps_left-- == 0)
      stop(SPWAVE_STOPPED);
    ++Tally.work;
    const spwave_access &Info = Accesses[Access];
    spwave_range Window = Findings.windows[Access];
    if ((Info.role == SPWAVE_INDEX || Info.array == SPWAVE_NO_ARRAY) &&
        (Bytes.low < Window.low || Bytes.high > Window.high)) {
      flush(Access);
      if (!spwave_admit(&Findings, Access, Bytes.low, Bytes.high))
        stop(SPWAVE_STOPPED);
    }
    spwave_range &Hull = Hulls[Access];
    Hull = {std::min(Hull.low, Bytes.low), std::max(Hull.high, Bytes.high)};
  }

  const std::vector<spwave_access> &Accesses;
  spwave_inspection &Findings;
  std::vector<spwave_range> Hulls;
};

class TraceInspector : public Inspector {
public:
  explicit TraceInspector(spwave_tracer &Tracer) : Tracer(Tracer) {}

private:
  void note(uint32_t Access, spwave_range Bytes, int64_t Segment) override {
    if (Tracer.wanted[Access])
      Tracer.report(&Tracer, Access, Bytes.low, Bytes.high, Segment);
  }

  spwave_tracer &Tracer;
};
} // namespace

void Inspector::stop(spwave_verdict Verdict) { throw Stop{Verdict}; }

static HandLoop &loopOf(const spwave_call *Call) {
  return *static_cast<HandLoop *>(Call->env);
}

HandLoop::HandLoop(const char *Name, std::vector<spwave_access> TheAccesses,
                   uint32_t Flags)
    : Accesses(std::move(TheAccesses)) {
  Info.abi_version = SPWAVE_ABI_VERSION;
  Info.flags = Flags;
  Info.function = Name;
  Info.file = "";
  Info.num_accesses = Accesses.size();
  Info.accesses = Accesses.data();
  Info.inspect = inspect;
  Info.trace = trace;
  Info.resume = commit;
  static constexpr spwave_executor InPlace = {SPWAVE_IN_PLACE, executor,
                                              nullptr, nullptr};
  Info.executors = &InPlace;
  Info.num_executors = 1;
}

uint32_t HandLoop::inspect(const spwave_call *Call, spwave_inspection *Findings,
                           uint64_t Begin, uint64_t End) {
  HandLoop &Loop = loopOf(Call);
  Loop.Inspections += Begin == 0;
  Recorder In(Loop.Accesses, *Findings);
  try {
    for (In.Iteration = Begin; In.Iteration < End; ++In.Iteration) {
      In.Tally.work = 0;
      Loop.slice(In, In.Iteration);
      Findings->tallies[In.Iteration - Begin] = In.Tally;
    }
  } catch (const Stop &Early) {
    return Early.Verdict;
  }
  for (uint32_t Access = 0; Access < Loop.Accesses.size(); ++Access)
    In.flush(Access);
  return SPWAVE_INSPECTED;
}

void HandLoop::trace(const spwave_call *Call, spwave_tracer *Tracer,
                     uint64_t I) {
  TraceInspector In(*Tracer);
  loopOf(Call).slice(In, I);
}

void HandLoop::commit(const spwave_call *Call) {
  HandLoop &Loop = loopOf(Call);
  ++Loop.Completed;
  Loop.ResumeAt = Call->trips - 1;
  Loop.resume();
}

void HandLoop::executor(const spwave_call *Call, spwave_worker *Worker) {
  loopOf(Call).HasStarted = true;
  while (const spwave_task *Task = spwave_next_task(Worker))
    for (const uint32_t *I = Task->begin; I != Task->end; ++I)
      if (!loopOf(Call).execute(Worker, *I))
        return spwave_roll_back(Worker);
}

void HandLoop::original(uint64_t First) {
  for (uint64_t I = First; I < Trips; ++I)
    if (!body(I))
      break;
}

spwave_call HandLoop::arguments() {
  Bases.clear();
  for (const void *Base : bases())
    Bases.push_back(reinterpret_cast<uintptr_t>(Base));
  Info.num_scalars = Scalars.size();
  spwave_call Arguments = {};
  Arguments.env = this;
  Arguments.trips = Trips;
  Arguments.bases = Bases.data();
  Arguments.scalars = Scalars.data();
  return Arguments;
}

void HandLoop::run() {
  if (Trips <
      std::atomic_ref(Descriptor->min_trips).load(std::memory_order_relaxed))
    return runOriginal();
  Call = arguments();
  ResumeAt = 0;
  spwave_enter(Descriptor, &Call);
  Started += HasStarted.exchange(false);
  original(ResumeAt);
  spwave_leave(&Call);
}
