// Beside a thread that could take its signal, a time limit jumps on the main thread.
//
// RUN: %build-both
// RUN: %same | FileCheck %s

// CHECK: jumped 300 times
// CHECK: status 0

#include "Inputs/loops.h"
#include <semaphore.h>
#include <setjmp.h>

static sigjmp_buf Escape;
static sem_t Started;

SETUP void escape(int signal) {
  if (gettid() != getpid())
    _exit(1);
  siglongjmp(Escape, signal);
}

SETUP void *idle(void *unused) {
  sem_post(&Started);
  pause();
  return unused;
}

__attribute__((optnone)) int main(void) {
  static int jumps;
  double *x = numbers(Length);
  sem_init(&Started, 0, 0);
  start(idle, NULL);
  // A thread that is starting may take a signal that is meant for another.
  sem_wait(&Started);
  signal(SIGALRM, escape);
  if (sigsetjmp(Escape, 1))
    jumps++;
  if (jumps < 300)
    for (ualarm(1000, 0);;)
      relax(Length, x);
  printf("jumped %d times\n", jumps);
}
