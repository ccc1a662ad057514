// A program may sandbox itself between its loops.
//
// Where the pass sees that, the filter may allow next to nothing, on all threads.
// RUN: %build-both
// RUN: %same strictest | FileCheck %s
// RUN: %same forks | FileCheck %s
//
// Otherwise the runtime asks the kernel, and starts no thread.
// RUN: %same unseen | FileCheck %s --check-prefix=UNSEEN
//
// A filter that the process inherits keeps only page tracking off. One that is added
// to it is noticed too.
// RUN: %same inherited | FileCheck %s --check-prefix=INHERITED
// RUN: %same both | FileCheck %s --check-prefix=UNSEEN

// CHECK:      {{^}}status 0
// CHECK-NEXT: the program has sandboxed itself
// CHECK-NEXT: relax: 2 threads
// UNSEEN:     status 0
// UNSEEN-NOT: 2 threads
// INHERITED:  status 0
// INHERITED:  follow: 2 threads

#include "Inputs/loops.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static long (*volatile Unseen)(long, ...) = syscall;

/// Treats two system calls in one way, and all others in another.
SETUP void install(int seen, int a, int b, unsigned those, unsigned others) {
  struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                BPF_JUMP(BPF_JMP | BPF_JEQ, a, 1, 0),
                                BPF_JUMP(BPF_JMP | BPF_JEQ, b, 0, 1),
                                BPF_STMT(BPF_RET, those),
                                BPF_STMT(BPF_RET, others)};
  struct sock_fprog filter = {5, steps};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (seen ? syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                     SECCOMP_FILTER_FLAG_TSYNC, &filter)
           : Unseen(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter))
    abort();
}

SETUP void forbid(int a, int b) {
  install(0, a, b, SECCOMP_RET_KILL_PROCESS, SECCOMP_RET_ALLOW);
}

__attribute__((optnone)) int main(int argc, char **argv) {
  if (CASE("inherited") || CASE("both")) {
    forbid(SYS_userfaultfd, SYS_userfaultfd);
    execl(argv[0], argv[0], CASE("both") ? "unseen" : "free", NULL);
  }
  double *x = numbers(Length);
  int *from = keys(Length, Length);
  if (CASE("strictest")) {
    workAndPrint(NULL);
    install(1, SYS_write, SYS_exit_group, SECCOMP_RET_ALLOW,
            SECCOMP_RET_KILL_PROCESS);
  }
  if (CASE("forks")) {
    workAndPrint(NULL);
    install(1, SYS_sched_getaffinity, SYS_getrusage, SECCOMP_RET_KILL_PROCESS,
            SECCOMP_RET_ALLOW);
    IN_CHILD(fork, workAndPrint(NULL));
  }
  if (CASE("unseen"))
    forbid(SYS_clone, SYS_clone3);
  for (int call = 0; call < 30; call++) {
    relax(Length, x);
    follow(Length, from, x);
  }
  SHOW(x, Length);
}
