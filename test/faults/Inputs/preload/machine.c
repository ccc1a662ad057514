//===- machine.c - A machine on which threads always pay ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes `auto` decide the same on every run, and for small inputs as for large
// ones. The runtime sees four idle processors with no quota, and a clock by
// which a serial call takes a millisecond and a scheduled one a tenth of that.
//
//===----------------------------------------------------------------------===//

#include "caller.h"
#include <errno.h>
#include <linux/prctl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/// A thread that has called no loop reads the latest time of any that has.
static _Thread_local long OwnTime;
static _Atomic long LatestTime = 1;
static _Thread_local int Scheduled;
static int InheritedMode, InheritedPrivileges;

int clock_gettime(clockid_t Clock, struct timespec *Time) {
  if (!isIn(__builtin_return_address(0), RUNTIME))
    return syscall(SYS_clock_gettime, Clock, Time);
  long Now = OwnTime ? OwnTime : LatestTime;
  *Time = (struct timespec){Now / 1000000000, Now % 1000000000};
  return 0;
}

int sched_getaffinity(pid_t Thread, size_t Bytes, cpu_set_t *Set) {
  CPU_ZERO_S(Bytes, Set);
  if (syscall(SYS_sched_getaffinity, Thread, Bytes, Set) < 0)
    return -1;
  // The kernel ignores processors that are not there.
  if (isIn(__builtin_return_address(0), RUNTIME))
    for (int Cpu = 8 * Bytes - 1; CPU_COUNT_S(Bytes, Set) < 4; --Cpu)
      CPU_SET_S(Cpu, Bytes, Set);
  return 0;
}

/// Hides the filters with which tests make system calls fail.
int prctl(int Option, long A, long B, long C, long D) {
  if (isIn(__builtin_return_address(0), RUNTIME))
    return Option == PR_GET_SECCOMP ? InheritedMode : InheritedPrivileges;
  return syscall(SYS_prctl, Option, A, B, C, D);
}

__attribute__((constructor)) static void noteInheritance(void) {
  InheritedMode = syscall(SYS_prctl, PR_GET_SECCOMP, 0, 0, 0, 0);
  InheritedPrivileges = syscall(SYS_prctl, PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0);
}

FILE *fopen64(const char *Path, const char *Mode) {
  FILE *(*Open)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen64");
  int Hidden =
      !strcmp(Path, "/proc/self/cgroup") || !strcmp(Path, "/proc/loadavg");
  return Open(Hidden ? "/dev/null" : Path, Mode);
}

/// RTLD_NEXT would not find a runtime that dlopen has loaded.
static void *original(const char *Name) {
  int Errno = errno;
  void *Runtime = dlopen(RUNTIME, RTLD_LAZY | RTLD_NOLOAD);
  void *Found = dlsym(Runtime, Name);
  dlclose(Runtime);
  errno = Errno;
  return Found;
}

int spwave_enter(void *Loop, void *Call) {
  static _Thread_local int (*Enter)(void *, void *);
  OwnTime = OwnTime ? OwnTime : LatestTime;
  if (!Enter)
    Enter = original("spwave_enter");
  return Scheduled = Enter(Loop, Call);
}

void spwave_leave(void *Call) {
  static _Thread_local void (*Leave)(void *);
  if (!Leave)
    Leave = original("spwave_leave");
  LatestTime = OwnTime += Scheduled ? 100000 : 1000000;
  Scheduled = 0;
  Leave(Call);
}
