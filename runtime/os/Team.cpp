//===- Team.cpp - Parallel regions on libomp ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Host.h"
#include "runtime/Backoff.h"
#include "runtime/os/Cores.h"
#include "runtime/FloatState.h"
#include "runtime/os/Headroom.h"
#include "runtime/SerialReason.h"
#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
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
  FloatState Callers = FloatState::current();
  unsigned Threads = 1;
  std::atomic<bool> Failed = false;
  std::exception_ptr FirstError = nullptr;
};

/// libomp keeps a team for each of the program's threads that forks.
struct TeamState {
  unsigned Size = 0; ///< The most so far. Zero until libomp knows the thread.
  unsigned Affordable = UINT32_MAX;
  Backoff Retry;
};
} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void __kmpc_fork_call(SourceLocation *, int32_t NumArgs,
                      void (*)(int32_t *, int32_t *, Region *), ...);
int32_t __kmpc_bound_num_threads(SourceLocation *);
int32_t __kmpc_global_thread_num(SourceLocation *);
void __kmpc_push_num_threads(SourceLocation *, int32_t Thread, int32_t Count);
size_t kmp_get_stacksize_s();
int omp_get_active_level();
int omp_get_dynamic();
int omp_get_max_active_levels();
int omp_get_max_threads();
int omp_get_num_procs();
int omp_get_thread_limit();
void omp_set_dynamic(int);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

static constinit SourceLocation Here;

static constinit std::atomic<bool> Limited = false;
static constinit thread_local TeamState Own;

void spwave::rt::limitTeamsToCores() { Limited = true; }

static unsigned wantedTeamSize() {
  // libomp warns of a request that is over its limit.
  static const unsigned ThreadLimit = omp_get_thread_limit();
  unsigned Threads = std::min({static_cast<unsigned>(omp_get_max_threads()),
                               ThreadLimit, Own.Affordable});
  if (!Limited)
    return Threads;
  // libomp knows the affinity that the process had before it bound a thread.
  static const unsigned Cores = std::min<unsigned>(
      omp_get_num_procs(), cpuQuota("/").value_or(UINT32_MAX));
  return std::min(Threads, Cores);
}

static void pushTeamSize(unsigned Threads) {
  if (std::cmp_less(Threads, omp_get_max_threads()))
    __kmpc_push_num_threads(&Here, __kmpc_global_thread_num(&Here),
                            static_cast<int32_t>(Threads));
}

/// libomp names a file after the process, and a killed one leaves it behind.
/// The next with that id looks in /proc for the owner, and aborts if it cannot.
static bool hasUnverifiableRegistration() {
  auto HasFile = [](const char *Directory) {
    std::array<char, 64> Path = {};
    std::snprintf(Path.data(), Path.size(), "%s/__KMP_REGISTERED_LIB_%d_%u",
                  Directory, getpid(), getuid());
    return access(Path.data(), F_OK) == 0;
  };
  if (!HasFile("/dev/shm") && !HasFile("/tmp"))
    return false;
  int Maps = open("/proc/self/maps", O_RDONLY);
  return Maps < 0 || close(Maps) != 0;
}

/// Whether the calling thread may call libomp at all.
static bool canUseLibomp() {
  if (Own.Size != 0)
    return true;
  if (Own.Retry.skips())
    return false;
  // libomp also writes a small file, and would get SIGXFSZ.
  constexpr rlim_t FileBytes = 4096;
  constexpr size_t StartUpBytes = size_t{8} << 20;
  rlimit Files = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &Files);
  if (Files.rlim_cur < FileBytes || !canMap(StartUpBytes) ||
      hasUnverifiableRegistration()) {
    Own.Retry.noteFailure();
    return false;
  }
  omp_get_max_threads();
  Own.Size = 1;
  return true;
}

static void idle(int32_t * /*GlobalThread*/, int32_t *Thread, Region * /*R*/) {
  if (*Thread != 0)
    blockSignalsOnWorker();
}

/// Has libomp start its threads now, while there is room. It keeps them.
static void startThreads(unsigned Threads) {
  int Dynamic = omp_get_dynamic();
  omp_set_dynamic(0);
  pushTeamSize(Threads);
  __kmpc_fork_call(&Here, 1, idle, static_cast<Region *>(nullptr));
  omp_set_dynamic(Dynamic);
  Own.Size = Threads;
}

/// Settles for fewer threads than \p Wanted, but not for one.
static bool growTeam(unsigned Wanted) {
  // In the program's own parallel region, libomp is not going to start any.
  if (omp_get_active_level() >= omp_get_max_active_levels())
    return true;
  if (Own.Retry.skips())
    return false;
  for (unsigned Threads = Wanted; Threads > Own.Size;
       Threads = (Threads + 1) / 2)
    if (canStartThreads(Threads - Own.Size, kmp_get_stacksize_s())) {
      startThreads(Threads);
      break;
    }
  if (Own.Size == 1) {
    Own.Retry.noteFailure();
    return false;
  }
  if (Own.Size < Wanted)
    Own.Affordable = Own.Size;
  return true;
}

/// Why the calling thread cannot fork now, if it cannot.
static SerialReason prepareTeam() noexcept {
  // Some forks allocate, as for a team of one.
  constexpr size_t ForkBytes = size_t{16} << 10;
  try {
    if (!canUseLibomp())
      return SerialReason::NoThreads;
    if (unsigned Wanted = wantedTeamSize();
        Wanted > Own.Size && !growTeam(Wanted))
      return SerialReason::NoThreads;
  } catch (const std::bad_alloc &) {
    return SerialReason::OutOfMemory;
  }
  return canAllocate(ForkBytes) ? SerialReason::None
                                : SerialReason::OutOfMemory;
}

void spwave::rt::requireTeam() {
  if (SerialReason Reason = prepareTeam(); Reason != SerialReason::None)
    throw GiveUp(Reason);
}

void spwave::rt::forgetTeam() { Own = {}; }

unsigned spwave::rt::expectedTeamSize() {
  if (!canUseLibomp())
    throw GiveUp(SerialReason::NoThreads);
  return wantedTeamSize();
}

void spwave::rt::requestTeam(unsigned Threads) {
  pushTeamSize(std::min(Threads, wantedTeamSize()));
  orderStreamingStores();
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
  for (int Fault :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPROF})
    sigdelset(&Signals, Fault);
  pthread_sigmask(SIG_BLOCK, &Signals, nullptr);
}

static void runRegion(int32_t * /*GlobalThread*/, int32_t *Thread, Region *R) {
  if (*Thread == 0)
    R->Threads = currentTeamSize();
  else
    blockSignalsOnWorker();
  // An index may be computed, and must be rounded as the loop will round it.
  BorrowedFloatState Meanwhile(R->Callers);
  try {
    R->Body();
  } catch (...) {
    if (!R->Failed.exchange(true))
      R->FirstError = std::current_exception();
  }
}

static unsigned forkTeam(const std::function<void()> &Body) {
  Region R{Body};
  requestTeam(UINT32_MAX);
  __kmpc_fork_call(&Here, 1, runRegion, &R);
  if (R.FirstError)
    std::rethrow_exception(R.FirstError);
  return R.Threads;
}

unsigned spwave::rt::onEachThread(const std::function<void()> &Body) {
  requireTeam();
  return forkTeam(Body);
}

void spwave::rt::parallelFor(size_t Count,
                             const std::function<void(size_t)> &Body) {
  std::atomic<size_t> Next = 0;
  auto Drain = [&] {
    for (size_t I = Next++; I < Count; I = Next++)
      Body(I);
  };
  if (Count > 1 && prepareTeam() == SerialReason::None)
    forkTeam(std::cref(Drain));
  else
    Drain();
}
