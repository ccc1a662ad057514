//===- machine.c - A machine on which threads always pay ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Makes `auto` decide the same on every run, and for small inputs as for large
// ones. The runtime sees four processors with no quota, and a clock by which a
// serial call takes a millisecond and a scheduled one a tenth of that.
//
//===----------------------------------------------------------------------===//

#include "caller.h"
#include <errno.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static _Thread_local long Now = 1;
static _Thread_local int Scheduled;

int clock_gettime(clockid_t Clock, struct timespec *Time) {
  if (!isIn(__builtin_return_address(0), RUNTIME))
    return syscall(SYS_clock_gettime, Clock, Time);
  *Time = (struct timespec){Now / 1000000000, Now % 1000000000};
  return 0;
}

int omp_get_num_procs(void) { return 4; }

FILE *fopen64(const char *Path, const char *Mode) {
  return fopen(strcmp(Path, "/proc/self/cgroup") ? Path : "/dev/null", Mode);
}

typedef void EntryPoint(void *Call);

/// RTLD_NEXT would not find a runtime that dlopen has loaded.
static EntryPoint *original(const char *Name) {
  int Errno = errno;
  void *Runtime = dlopen(RUNTIME, RTLD_LAZY | RTLD_NOLOAD);
  EntryPoint *Found = dlsym(Runtime, Name);
  dlclose(Runtime);
  errno = Errno;
  return Found;
}

void spwave_commit(void *Call) {
  static _Thread_local EntryPoint *Commit;
  Commit = Commit ? Commit : original("spwave_commit");
  Scheduled = 1;
  Commit(Call);
}

void spwave_leave(void *Call) {
  static _Thread_local EntryPoint *Leave;
  Leave = Leave ? Leave : original("spwave_leave");
  Now += Scheduled ? 100000 : 1000000;
  Scheduled = 0;
  Leave(Call);
}
