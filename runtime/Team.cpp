//===- Team.cpp - Parallel regions on libomp ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Team.h"
#include "runtime/Cores.h"
#include <atomic>
#include <csignal>
#include <cstdint>
#include <exception>
#include <utility>

using namespace spwave::rt;

namespace {
/// libomp's ident_t.
struct SourceLocation {
  int32_t Reserved1 = 0;
  int32_t Flags = 2; // KMP_IDENT_KMPC
  int32_t Reserved2 = 0;
  int32_t Reserved3 = 0;
  const char *Text = ";unknown;spwave;0;0;;";
};

struct Region {
  const std::function<void()> &Body;
  unsigned Threads = 1;
  std::atomic<bool> Failed = false;
  std::exception_ptr FirstError = nullptr;
};
} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void __kmpc_fork_call(SourceLocation *, int32_t NumArgs,
                      void (*)(int32_t *, int32_t *, Region *), ...);
int32_t __kmpc_bound_num_threads(SourceLocation *);
int32_t __kmpc_global_thread_num(SourceLocation *);
void __kmpc_push_num_threads(SourceLocation *, int32_t Thread, int32_t Count);
int omp_get_max_threads();
int omp_get_num_procs();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

static constinit SourceLocation Here;

static constinit std::atomic<bool> Limited = false;

void spwave::rt::limitTeamsToCores() { Limited = true; }

unsigned spwave::rt::expectedTeamSize() {
  unsigned Threads = omp_get_max_threads();
  if (!Limited)
    return Threads;
  // libomp knows the affinity that the process had before it bound a thread.
  static const unsigned Cores = std::min<unsigned>(
      omp_get_num_procs(), cpuQuota("/").value_or(UINT32_MAX));
  return std::min(Threads, Cores);
}

void spwave::rt::requestTeam(unsigned Threads) {
  Threads = std::min(Threads, expectedTeamSize());
  if (std::cmp_less(Threads, omp_get_max_threads()))
    __kmpc_push_num_threads(&Here, __kmpc_global_thread_num(&Here),
                            static_cast<int32_t>(Threads));
}

unsigned spwave::rt::currentTeamSize() {
  return __kmpc_bound_num_threads(&Here);
}

void spwave::rt::blockSignalsOnWorker() {
  static thread_local bool Blocked = false;
  if (Blocked)
    return;
  Blocked = true;
  sigset_t Signals;
  sigfillset(&Signals);
  // Faults belong to the thread that caused them, and profilers sample it.
  for (int Own :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPROF})
    sigdelset(&Signals, Own);
  pthread_sigmask(SIG_BLOCK, &Signals, nullptr);
}

static void runRegion(int32_t * /*GlobalThread*/, int32_t *Thread, Region *R) {
  if (*Thread == 0)
    R->Threads = currentTeamSize();
  else
    blockSignalsOnWorker();
  try {
    R->Body();
  } catch (...) {
    if (!R->Failed.exchange(true))
      R->FirstError = std::current_exception();
  }
}

unsigned spwave::rt::onEachThread(const std::function<void()> &Body) {
  Region R{Body};
  requestTeam(UINT32_MAX);
  __kmpc_fork_call(&Here, 1, runRegion, &R);
  if (R.FirstError)
    std::rethrow_exception(R.FirstError);
  return R.Threads;
}

void spwave::rt::parallelFor(size_t Count,
                             const std::function<void(size_t)> &Body) {
  std::atomic<size_t> Next = 0;
  auto Drain = [&] {
    for (size_t I = Next++; I < Count; I = Next++)
      Body(I);
  };
  if (Count > 1)
    onEachThread(std::cref(Drain));
  else
    Drain();
}
