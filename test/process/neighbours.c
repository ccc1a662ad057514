// A loop with an exit runs ahead only if nobody else can be using the elements that
// it would not have reached.
//
// RUN: %build-both
// RUN: %same alone | FileCheck %s --check-prefix=SCHEDULED
// RUN: %same joined | FileCheck %s --check-prefix=SCHEDULED
// RUN: %same sleeper | FileCheck %s --check-prefix=SCHEDULED
// RUN: %same thread | FileCheck %s --check-prefix=SERIAL
// RUN: %same timed | FileCheck %s --check-prefix=SERIAL
// RUN: %same handler | FileCheck %s --check-prefix=SERIAL
// RUN: %same shared | FileCheck %s --check-prefix=SERIAL

// SCHEDULED: until: 2 threads
// SERIAL:    until: serial: the loop may have to be undone, and another thread or

#include "Inputs/loops.h"
#include <semaphore.h>

KERNEL void until(int n, const int *from, double *x, double limit) {
  for (int i = 0; i < n; i++) {
    double value = x[from[i]] / 3 + 1;
    if (value > limit)
      break;
    x[i] = value;
  }
}

static sem_t Never;

SETUP void *await(void *deadline) {
  deadline ? sem_timedwait(&Never, deadline) : sem_wait(&Never);
  return NULL;
}

SETUP void wake(int signal) {
  (void)signal;
  sem_post(&Never);
}

SETUP void *spin(void *unused) {
  while (!unused)
    sched_yield();
  return NULL;
}

SETUP void *solve(void *x) {
  int *from = keys(Length, Length);
  for (int call = 0; call < 10; call++) {
    usleep(5000);
    until(Length, from, x, 100);
  }
  return NULL;
}

__attribute__((optnone)) int main(int argc, char **argv) {
  double *x = mmap(NULL, Length * sizeof *x, PROT_READ | PROT_WRITE,
                   (CASE("shared") ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS, -1, 0);
  static struct timespec later = {.tv_sec = 1L << 33};
  sem_init(&Never, 0, 0);
  if (CASE("handler"))
    signal(SIGUSR1, wake);
  if (CASE("sleeper") || CASE("timed") || CASE("handler"))
    start(await, CASE("timed") ? &later : NULL);
  if (CASE("thread"))
    start(spin, NULL);
  CASE("joined") ? (void)pthread_join(start(solve, x), NULL) : (void)solve(x);
  SHOW(x, Length);
}
