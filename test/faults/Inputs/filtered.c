//===- filtered.c - Runs the kernels with system calls refused ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: filtered CALLS RULE ERRNO [stale]
//
// Installs a seccomp filter on itself. A thread answers the calls that it traps,
// so the program can say on stderr whether any was refused. With "stale", it
// starts as if a killed process had had its id.
//
//===----------------------------------------------------------------------===//

#include "kernels.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/// The uses of a system call in which the masked argument has a value.
typedef struct {
  const char *Name;
  uint32_t Call, Argument, Mask, Value;
} Rule;

static const Rule Rules[] = {
    {"userfaultfd", SYS_userfaultfd, 0, 0, 0},
    {"api", SYS_ioctl, 1, ~0u, UFFDIO_API},
    {"register", SYS_ioctl, 1, ~0u, UFFDIO_REGISTER},
    {"protect", SYS_ioctl, 1, ~0u, UFFDIO_WRITEPROTECT},
    {"scan", SYS_ioctl, 1, ~0u, _IOWR('f', 16, uint64_t[12])},
    {"dup", SYS_fcntl, 1, ~0u, F_DUPFD_CLOEXEC},
    {"wipe", SYS_madvise, 2, ~0u, MADV_WIPEONFORK},
    {"query", SYS_ioctl, 1, ~0u, _IOWR('f', 17, uint64_t[13])},
    // A filter cannot see paths. The runtime opens maps in the first way,
    // pagemap in the second, and the other files of /proc in the third.
    {"maps", SYS_openat, 2, ~0u, O_RDONLY | O_CLOEXEC | O_NOCTTY},
    {"pagemap", SYS_openat, 2, ~0u, O_RDONLY | O_CLOEXEC},
    {"proc", SYS_openat, 2, ~0u, O_RDONLY},
    {"madvise", SYS_madvise, 0, 0, 0},
    {"populate-write", SYS_madvise, 2, ~0u, MADV_POPULATE_WRITE},
    {"clone", SYS_clone3, 0, 0, 0},
};

static int Errno, Pipe[2];
static atomic_int Refused;

static void *refuse(void *Unused) {
  int Listener;
  if (read(Pipe[0], &Listener, sizeof Listener) != sizeof Listener)
    abort();
  for (;;) {
    struct seccomp_notif Request = {0};
    if (ioctl(Listener, SECCOMP_IOCTL_NOTIF_RECV, &Request) != 0)
      continue;
    ++Refused;
    struct seccomp_notif_resp Response = {.id = Request.id, .error = -Errno};
    ioctl(Listener, SECCOMP_IOCTL_NOTIF_SEND, &Response);
  }
  return Unused;
}

/// Applies to this thread and those that it goes on to start.
static int install(Rule R) {
  struct sock_filter Steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, R.Call, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) +
                                             R.Argument * sizeof(uint64_t)),
      BPF_STMT(BPF_ALU | BPF_AND | BPF_K, R.Mask),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, R.Value, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog Filter = {sizeof Steps / sizeof *Steps, Steps};
  pthread_t Thread;
  if (pipe(Pipe) || pthread_create(&Thread, NULL, refuse, NULL) ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    return 0;
  int Listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                         SECCOMP_FILTER_FLAG_NEW_LISTENER, &Filter);
  return Listener >= 0 && write(Pipe[1], &Listener, sizeof Listener) > 0;
}

static char Registration[64];

static void unregister(void) { unlink(Registration); }

/// Leaves libomp's file for this process's id as a killed process would, or
/// removes one that is there by chance.
static void prepareRegistration(int Stale) {
  snprintf(Registration, sizeof Registration,
           "/dev/shm/__KMP_REGISTERED_LIB_%d_%u", getpid(), getuid());
  unregister();
  if (!Stale)
    return;
  char Contents[1024] = "0x1000-cafe0000-libomp.so.5";
  int File = open(Registration, O_WRONLY | O_CREAT, 0600);
  if (write(File, Contents, sizeof Contents) < 0 || atexit(unregister))
    abort();
  close(File);
}

int main(int argc, char **argv) {
  if (argc < 4)
    return 1;
  prepareRegistration(argc > 4);
  // The loader opens it in the same way as the runtime does pagemap.
  dlopen("libomp.so.5", RTLD_NOW);
  Errno = atoi(argv[3]);
  for (size_t R = 0; R < sizeof Rules / sizeof *Rules; ++R)
    if (strcmp(Rules[R].Name, argv[2]) == 0 && !install(Rules[R]))
      return perror("cannot install the filter"), 1;
  for (int Index = 0; kernel_name(Index); ++Index)
    printf("%s %016" PRIx64 "\n", kernel_name(Index),
           run_kernel(Index, atoi(argv[1])));
  if (Refused)
    fputs("refused\n", stderr);
}
