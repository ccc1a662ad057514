// Beside a thread that could take its signal, a time limit jumps on the main thread.
//
// RUN: %build-both
// RUN: %same | FileCheck %s

// CHECK: jumped 300 times
// CHECK: status 0

#include "Inputs/loops.h"
#include <setjmp.h>

static sigjmp_buf Escape;

SETUP void escape(int signal) {
  if (gettid() != getpid())
    _exit(1);
  siglongjmp(Escape, signal);
}

SETUP void *idle(void *unused) {
  pause();
  return unused;
}

__attribute__((optnone)) int main(void) {
  static int jumps;
  double *x = numbers(Length);
  start(idle, NULL);
  signal(SIGALRM, escape);
  if (sigsetjmp(Escape, 1))
    jumps++;
  if (jumps < 300)
    for (ualarm(1000, 0);;)
      relax(Length, x);
  printf("jumped %d times\n", jumps);
}
