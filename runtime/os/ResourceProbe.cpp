//===- ResourceProbe.cpp - Whether memory and threads are to be had -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/ResourceProbe.h"
#include "runtime/os/ControlGroups.h"
#include "runtime/os/Host.h"
#include "runtime/os/Status.h"
#include "runtime/os/Threads.h"
#include <csignal>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace spwave::rt;

/// The address space that glibc reserves for each thread that allocates.
static constexpr size_t ArenaBytes = size_t{64} << 20;
/// What libomp and glibc add to a thread's stack, and allocate beside it.
static constexpr size_t ThreadOverheadBytes = size_t{2} << 20;

namespace {
class Reservation {
public:
  Reservation(size_t Bytes, int Protection)
      : Start(mmap(nullptr, Bytes, Protection, MAP_PRIVATE | MAP_ANONYMOUS, -1,
                   0)),
        Bytes(Bytes) {}
  Reservation(const Reservation &) = delete;
  ~Reservation() {
    if (*this)
      munmap(Start, Bytes);
  }

  explicit operator bool() const { return Start != MAP_FAILED; }

  void *const Start;
  const size_t Bytes;
};

/// A thread that ends once it has passed a gate. It has a stack of its own,
/// since glibc would hold on to one that it had mapped.
class TrialThread {
public:
  TrialThread(size_t StackBytes, std::mutex &Gate);
  ~TrialThread();

  bool isStarted() const { return Started; }

private:
  static void *run(void *Self);

  Reservation Stack;
  std::mutex &Gate;
  pthread_t Handle = {};
  pid_t Id = 0;
  bool Started = false;
};
} // namespace

TrialThread::TrialThread(size_t StackBytes, std::mutex &Gate)
    : Stack(StackBytes, PROT_READ | PROT_WRITE), Gate(Gate) {
  pthread_attr_t Attributes;
  if (!Stack || pthread_attr_init(&Attributes) != 0)
    return;
  sigset_t Signals;
  sigfillset(&Signals);
  Started = pthread_attr_setstack(&Attributes, Stack.Start, Stack.Bytes) == 0 &&
            pthread_attr_setsigmask_np(&Attributes, &Signals) == 0 &&
            pthread_create(&Handle, &Attributes, run, this) == 0;
  pthread_attr_destroy(&Attributes);
}

void *TrialThread::run(void *Self) {
  auto &Thread = *static_cast<TrialThread *>(Self);
  Thread.Id = gettid();
  std::lock_guard Passing(Thread.Gate);
  return nullptr;
}

TrialThread::~TrialThread() {
  if (!Started)
    return;
  pthread_join(Handle, nullptr);
  awaitEndOf(Id);
}

bool spwave::rt::canAllocate(size_t Bytes) noexcept {
  void *volatile Memory = std::malloc(Bytes);
  bool Granted = Memory != nullptr;
  std::free(Memory);
  return Granted;
}

bool spwave::rt::hasUniformMemory() {
  return access("/sys/devices/system/node/node1", F_OK) != 0;
}

size_t spwave::rt::availableMemory() {
  uint64_t Least = spareMemory("/").value_or(PTRDIFF_MAX);
  for (auto [Resource, Key] :
       {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit Limit = {};
    if (getrlimit(Resource, &Limit) != 0 || Limit.rlim_cur == RLIM_INFINITY)
      continue;
    std::optional<uint64_t> Kilobytes;
    readStatus(0, {{Key, Kilobytes}});
    uint64_t Used = std::min(Kilobytes.value_or(0) * 1024, Limit.rlim_cur);
    Least = std::min(Least, Limit.rlim_cur - Used);
  }
  return Least;
}

bool spwave::rt::canMap(size_t Bytes) noexcept {
  return static_cast<bool>(Reservation(Bytes, PROT_READ | PROT_WRITE));
}

bool spwave::rt::canStartThreads(unsigned Count, size_t StackBytes) noexcept {
  size_t Own = 0, Reserved = 0;
  if (__builtin_add_overflow(StackBytes, ThreadOverheadBytes, &Own) ||
      __builtin_add_overflow(Own, 2 * ArenaBytes, &Reserved) ||
      __builtin_mul_overflow(Reserved, Count, &Reserved))
    return false;
  Reservation ArenasAndProgramsShare(Reserved, PROT_NONE);
  if (!ArenasAndProgramsShare)
    return false;
  try {
    std::mutex Gate;
    std::deque<TrialThread> Threads;
    std::lock_guard Closed(Gate);
    while (Threads.size() < Count)
      if (!Threads.emplace_back(Own, Gate).isStarted())
        return false;
    return true;
  } catch (const std::bad_alloc &) {
    return false;
  }
}
