//===- Process.cpp - The runtime's place in the process -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Process.h"
#include "runtime/os/Host.h"
#include "runtime/stats/LoopIds.h"
#include "runtime/stats/Report.h"
#include <atomic>
#include <cstdio>
#include <pthread.h>
#include <unistd.h>

using namespace spwave::rt;

/// The C++ library allocates a reserve for exceptions as it is loaded. If there
/// has been no memory since then, not even std::bad_alloc can be thrown.
bool spwave::rt::canThrow() {
  constexpr size_t ReserveBytes = size_t{80} << 10;
  static constinit std::atomic<bool> Known = false;
  if (Known.load(std::memory_order_relaxed))
    return true;
  if (!canAllocate(ReserveBytes))
    return false;
  Known.store(true, std::memory_order_relaxed);
  return true;
}

static constinit std::atomic<bool> Reports = false;

static const Nanoseconds Loaded = now();

Process::Process() : Context(Settings::fromEnvironment(), Loaded) {
  Reports = Options.reports();
  if (Options.Schedule.Kind == Mode::Auto)
    limitTeams(TeamLimit::Caller);
}

Process &spwave::rt::process() {
  static Process *const Instance = [] {
    auto *New = new Process;
    // A forked child must not inherit a lock from a thread that it lacks.
    auto Unlock = [] {
      for (std::mutex &Lock : process().LoopLocks)
        Lock.unlock();
      process().Lock.unlock();
      endFork();
    };
    pthread_atfork(
        [] {
          beginFork();
          process().Lock.lock();
          for (std::mutex &Lock : process().LoopLocks)
            Lock.lock();
          // Nor must it wait for the helper, which starts under a loop's lock.
          awaitHelper();
        },
        Unlock, Unlock);
    return New;
  }();
  return *Instance;
}

/// The process that loaded the runtime. Its children leave the report to it.
static const pid_t Reporter = getpid();

static void reportLoops(const char *Omitted) {
  Process &P = process();
  if (!P.Options.reports())
    return;
  ExtraMemory.setLimit(PTRDIFF_MAX);
  RunStats Run = {now() - Loaded, mostThreads(), listLoopIds(), measurement()};
  std::vector<LoopStats> &Loops = Run.Loops;
  std::lock_guard Guard(P.Lock);
  Loops.reserve(P.Loops.size());
  for (const std::unique_ptr<LoopDriver> &Loop : P.Loops)
    if (std::optional<LoopStats> Stats = Loop->takeStats())
      Loops.push_back(std::move(*Stats));
  writeReport(P.Options.ReportPath, Run);
  if (Omitted)
    std::fprintf(stderr,
                 "spwave: warning: %s, so SPWAVE_REPORT leaves out some "
                 "serial calls\n",
                 Omitted);
}

bool spwave::rt::isReportWanted() {
  const char *Path = secure_getenv("SPWAVE_REPORT");
  return Path && *Path;
}

static constinit std::atomic<bool> HasReported = false;

void spwave::rt::report(const char *Omitted) {
  stopSampler();
  auto Write = [&] { reportLoops(Omitted); };
  if (getpid() != Reporter || HasReported.exchange(true) ||
      (canThrow() && reasonOfFailure(Write) == SerialReason::None))
    return;
  if (isReportWanted())
    std::fputs("spwave: warning: no memory to write SPWAVE_REPORT\n", stderr);
}

/// Runs after the exit handlers and destructors of everything that links to the
/// runtime. A program in a sandbox may make no system call here.
[[gnu::destructor]] static void endProcess() {
  stopTeams();
  if (!HasReported && (Reports || measurement() || isReportWanted()) &&
      !isVisiting())
    revisit([](Caller &) { report(describeRefusal()); });
  endLibomp();
}
