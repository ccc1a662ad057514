//===- Threads.cpp - Threads, as the kernel sees them ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Threads.h"
#include "runtime/os/Status.h"
#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <dirent.h>
#include <fstream>
#include <linux/futex.h>
#include <memory>
#include <string>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <unistd.h>
#include <vector>

using namespace spwave::rt;

static constexpr const char *TaskFolder = "/proc/self/task";

unsigned spwave::rt::countThreads() {
  // A folder has two links, and one for each folder in it.
  struct stat Tasks = {};
  return stat(TaskFolder, &Tasks) == 0 ? Tasks.st_nlink - 2 : 0;
}

static std::vector<pid_t> listThreads() {
  std::vector<pid_t> Threads;
  std::unique_ptr<DIR, int (*)(DIR *)> Folder(opendir(TaskFolder), closedir);
  while (const dirent *Entry = Folder ? readdir(Folder.get()) : nullptr)
    if (auto Thread =
            static_cast<pid_t>(std::strtol(Entry->d_name, nullptr, 10)))
      Threads.push_back(Thread);
  return Threads;
}

/// It changes whenever one of \p Threads runs or ends.
static int64_t processorTimeOf(std::span<const pid_t> Threads) {
  constexpr unsigned IdShift = 3, SchedulerClockOfThread = 6;
  int64_t Sum = 0;
  for (unsigned Thread : Threads) {
    timespec Time = {};
    clock_gettime(~Thread << IdShift | SchedulerClockOfThread, &Time);
    Sum += Time.tv_sec * 1'000'000'000 + Time.tv_nsec;
  }
  return Sum;
}

unsigned spwave::rt::countFreeCores(unsigned Own) {
  // Three averages precede the number of tasks that can run.
  std::ifstream Load("/proc/loadavg");
  std::string Average;
  long Runnable = 0;
  if (!(Load >> Average >> Average >> Average >> Runnable))
    return UINT32_MAX;
  long Others = Runnable - Own;
  return std::max(get_nprocs() - std::max(Others, 0L), 0L);
}

bool spwave::rt::hasEnded(pid_t Thread) {
  // It has then given up the address space.
  std::optional<uint64_t> Listed, Size;
  readStatus(Thread, {{"Pid:", Listed}, {"VmSize:", Size}});
  return Listed && !Size;
}

bool spwave::rt::isRunning(pid_t Thread) {
  int64_t Before = processorTimeOf({&Thread, 1});
  return processorTimeOf({&Thread, 1}) != Before;
}

/// The signals that have a handler, and that \p Thread does not block.
static SignalSet handledBy(pid_t Thread) {
  std::optional<SignalSet> Blocked, Caught;
  readStatus(Thread, {{"SigBlk:", Blocked, 16}, {"SigCgt:", Caught, 16}});
  return Caught.value_or(UINT64_MAX) & ~Blocked.value_or(0) &
         toWord(asynchronousSignals());
}

static std::vector<pid_t> othersAmong(std::vector<pid_t> Threads,
                                      std::span<const pid_t> Ignored) {
  std::erase_if(Threads, [&, Own = gettid()](pid_t Thread) {
    return Thread == Own || std::ranges::count(Ignored, Thread);
  });
  return Threads;
}

static bool waitsForAnother(pid_t Thread, std::span<const pid_t> All) {
  std::ifstream Call(TaskFolder + ("/" + std::to_string(Thread)) + "/syscall");
  uint64_t Number = 0, Address = 0, Operation = 0, Value = 0, Timeout = 0;
  if (!(Call >> Number >> std::hex >> Address >> Operation >> Value >> Timeout))
    return false;
  int Command = static_cast<int>(Operation) & FUTEX_CMD_MASK;
  // No other process can wake a private futex, or the one of pthread_join.
  return Number == SYS_futex && !Timeout &&
         (Command == FUTEX_WAIT || Command == FUTEX_WAIT_BITSET) &&
         ((Operation & FUTEX_PRIVATE_FLAG) ||
          std::ranges::count(All, static_cast<pid_t>(Value)));
}

bool spwave::rt::areOthersAsleep(std::span<const pid_t> Ignored) {
  std::vector<pid_t> All = listThreads(), Others = othersAmong(All, Ignored);
  // They are asked in turn, so none may have run, woken another or started one
  // meanwhile.
  int64_t Before = processorTimeOf(Others);
  return !All.empty() &&
         std::ranges::all_of(Others,
                             [&](pid_t Thread) {
                               return waitsForAnother(Thread, All) &&
                                      !handledBy(Thread);
                             }) &&
         listThreads() == All && processorTimeOf(Others) == Before;
}

void spwave::rt::awaitEndOf(pid_t Thread) {
  constexpr Nanoseconds Patience = 100 * Millisecond;
  napUntil([&] { return tgkill(getpid(), Thread, 0) != 0; }, Patience);
}
