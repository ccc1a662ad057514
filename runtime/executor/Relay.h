//===- Relay.h - Runs the pipeline of a schedule ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_EXECUTOR_RELAY_H
#define SPWAVE_RUNTIME_EXECUTOR_RELAY_H

#include "runtime/executor/Dispatcher.h"

namespace spwave::rt {

/// An iteration cannot be set aside, so no thread may wait for one that has not
/// been taken. Threads therefore take them in order from one counter, and a
/// team of any size can run the pipeline.
class Relay {
public:
  explicit Relay(const Schedule &Plan)
      : Plan(Plan), Tail(Plan.Tail), Counters(Plan.threads()),
        Runners(Plan.threads()) {}

  /// These three are as in Dispatcher.
  void run(Dispatcher::Server Serve, unsigned MaxThreads, Sequel Next);
  const spwave_task *nextTask(unsigned Thread);
  bool hasStopped() const { return Stopping; }

  /// See spwave_next_part.
  uint64_t nextPart(unsigned Thread);
  /// Ends the run at once, and leaves iterations unfinished.
  void abandon() { Abandoned = Stopping = true; }

private:
  struct alignas(FalseSharingBytes) Counter {
    std::atomic<uint32_t> Value = 0;
  };
  struct alignas(FalseSharingBytes) Runner {
    bool IsRunning = false;
    uint32_t Position = 0, Part = 0;
    Schedule::Wait Seen = {}; ///< The latest value read from a counter.
    Pace Looks = Pace(1, 64);
    spwave_task Task = {};
  };

  bool await(Runner &Own, Schedule::Wait Wait);
  bool beginPart(Runner &Own);
  void signal(Runner &Own);
  void letNextGoAhead(const Runner &Own);

  const Schedule &Plan;
  const Schedule::Pipeline &Tail;
  std::vector<Counter> Counters;
  std::vector<Runner> Runners;
  std::atomic<bool> Stopping = false, Abandoned = false;
  alignas(FalseSharingBytes) std::atomic<uint32_t> Taken = 0;
  /// In a reluctant pipeline, the highest value that has been waited for.
  std::atomic<uint32_t> Wanted = 0;
  std::atomic<unsigned> TeamSize = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_EXECUTOR_RELAY_H
