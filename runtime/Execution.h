//===- Execution.h - One run of a schedule --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Hands out tasks to the executor's threads and makes them wait for each
/// other. It also gives every thread the caller's floating-point environment,
/// and collects the exception flags that the threads raise.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_EXECUTION_H
#define SPWAVE_RUNTIME_EXECUTION_H

#include "runtime/Schedule.h"
#include "runtime/abi.h"
#include <atomic>
#include <cfenv>

namespace spwave::rt {

class Execution;

/// Two cache lines, since processors fetch them in pairs.
constexpr size_t FalseSharingBytes = 128;

} // namespace spwave::rt

/// One thread's place in a schedule.
struct alignas(spwave::rt::FalseSharingBytes) spwave_worker {
  using Schedule = spwave::rt::Schedule;

  spwave::rt::Execution *Parent = nullptr;
  const Schedule::Task *Running = nullptr, *Next = nullptr, *End = nullptr;
  spwave_task Current = {};
  /// The latest value read from another thread's counter.
  Schedule::Wait Seen = {};
  std::fenv_t OwnEnvironment = {};
};

namespace spwave::rt {

class Execution {
public:
  Execution(std::shared_ptr<const Schedule> Plan,
            const std::fenv_t &Environment);

  /// Returns null if \p Thread has nothing to do. If the team is smaller than
  /// the schedule needs, the first thread does everything.
  spwave_worker *join(unsigned Thread, unsigned TeamSize);
  const spwave_task *nextTask(spwave_worker &Worker);

  // The rest is for the calling thread, once the team has finished.
  unsigned teamSize() const { return GrantedThreads; }
  /// Leaves the floating-point environment as the serial loop would have.
  void restoreCaller() const;

private:
  struct alignas(FalseSharingBytes) Counter {
    std::atomic<uint32_t> Value = 0;
  };

  void await(spwave_worker &Worker, Schedule::Wait Wait) const;

  std::shared_ptr<const Schedule> Plan;
  std::fenv_t Environment;
  Schedule::Task Everything;
  std::vector<Counter> Counters;
  std::vector<spwave_worker> Workers;
  unsigned GrantedThreads = 0;
  std::atomic<int> Raised = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_EXECUTION_H
