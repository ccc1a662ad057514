//===- loops.h - Loops that start the runtime's threads -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_PROCESS_INPUTS_LOOPS_H
#define SPWAVE_TEST_PROCESS_INPUTS_LOOPS_H

// NOLINTBEGIN: this header is C.
#define _GNU_SOURCE
#include "../../Inputs/harness.h"
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Length = 1 << 18 };

/// It runs as tiles, and under `auto` from its first call.
KERNEL void relax(int N, double *X) {
  for (int I = 0; I < N; I++)
    X[I] = cos(X[I]) + 1;
}

KERNEL void follow(int N, const int *From, double *X) {
  for (int I = 0; I < N; I++)
    X[I] = cos(X[From[I]]) + X[I] / 3;
}

/// Runs both loops, and returns a number that depends on them.
SETUP double work(void) {
  double *X = numbers(Length), Sum = 0;
  int *From = NEW(int, Length);
  for (int I = 0; I < Length; I++)
    From[I] = I < 5000 ? I : I - 5000;
  for (int Call = 0; Call < 3; Call++) {
    relax(Length, X);
    follow(Length, From, X);
  }
  for (int I = 0; I < Length; I++)
    Sum += X[I];
  free(X);
  free(From);
  return Sum;
}

SETUP void *workAndPrint(void *Unused) {
  printf("%a\n", work());
  fflush(stdout);
  return Unused;
}

SETUP pthread_t start(void *(*Function)(void *), void *Argument) {
  pthread_t Thread;
  if (pthread_create(&Thread, NULL, Function, Argument))
    abort();
  return Thread;
}

SETUP int countProcessors(pid_t Thread) {
  cpu_set_t Set;
  sched_getaffinity(Thread, sizeof Set, &Set);
  return CPU_COUNT(&Set);
}

/// Pins the calling thread to the first processor that it may use.
SETUP void pin(void) {
  cpu_set_t Set;
  sched_getaffinity(0, sizeof Set, &Set);
  int First = 0;
  while (!CPU_ISSET(First, &Set))
    First++;
  CPU_ZERO(&Set);
  CPU_SET(First, &Set);
  sched_setaffinity(0, sizeof Set, &Set);
}

/// Runs a statement in a child that ends by _exit, and prints its status.
#define IN_CHILD(Fork, Statement)                                              \
  do {                                                                         \
    int Status = -1;                                                           \
    fflush(stdout);                                                            \
    if (Fork() == 0) {                                                         \
      Statement;                                                               \
      fflush(stdout);                                                          \
      _exit(0);                                                                \
    }                                                                          \
    wait(&Status);                                                             \
    printf("child's status %d\n", Status);                                     \
  } while (0)
// NOLINTEND

#endif // SPWAVE_TEST_PROCESS_INPUTS_LOOPS_H
