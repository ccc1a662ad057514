//===- helped.c - Does things while the helper is at work -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sweeps over a scattered matrix. The first time that a third thread is at work
// between two sweeps, it does what its argument names.
//
//===----------------------------------------------------------------------===//

#include <pthread.h>
#include <sched.h>
#include <spwave.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Rows = 200000, Length = 4, Calls = 600 };

static int Ptr[Rows + 1], Col[Rows * Length];
static double Val[Rows * Length], X[Rows];
static atomic_int InLoop, Strays, AtWork, Seen;

static int countThreads(void) {
  struct stat Tasks;
  if (stat("/proc/self/task", &Tasks) != 0)
    abort();
  return (int)Tasks.st_nlink - 2;
}

void *__libc_malloc(size_t Bytes);

void *malloc(size_t Bytes) {
  if (gettid() != getpid()) {
    Strays += !InLoop;
    // On a busy machine the helper could otherwise be done within one sweep, or
    // be seen before it has begun.
    if (!Seen && countThreads() > 2) {
      AtWork = 1;
      usleep(2000);
    }
  }
  return __libc_malloc(Bytes);
}

__attribute__((noinline)) void sweep(int Count, const int *Starts,
                                     const int *Columns, const double *Values,
                                     double *Vector) {
  for (int I = 0; I < Count; ++I) {
    double Sum = 1;
    for (int J = Starts[I]; J < Starts[I + 1]; ++J)
      Sum -= Values[J] * Vector[Columns[J]];
    Vector[I] = Sum + Vector[I] / 2;
  }
}

static void act(const char *Action) {
  Seen = 1;
  fprintf(stderr, "helper seen\n");
  if (!strcmp(Action, "sleep")) {
    usleep(200000);
    fprintf(stderr, "%d stray allocations\n", Strays);
  } else if (!strcmp(Action, "fork")) {
    int Status = 0;
    if (fork() && wait(&Status))
      _exit(Status != 0);
  } else if (!strcmp(Action, "unshare")) {
    fprintf(stderr, "unshare: %d\n", unshare(CLONE_VM));
  } else if (!strcmp(Action, "release")) {
    spwave_release_schedules();
    while (countThreads() > 2)
      usleep(1000);
  } else if (!strcmp(Action, "pthread_exit")) {
    pthread_exit(NULL);
  } else {
    exit(0);
  }
}

int main(int Count, char **Arguments) {
  unsigned Random = 1;
  for (int I = 0, J = 0; I < Rows; Ptr[++I] = J)
    for (int K = 0; K < Length; ++K, ++J) {
      Random = Random * 1664525 + 1013904223;
      Col[J] = (Random >> 8) % Rows;
      Val[J] = (K + 1) / 32.0;
    }
  for (int Call = 0; Call < Calls; ++Call) {
    InLoop = 1;
    sweep(Rows, Ptr, Col, Val, X);
    InLoop = 0;
    if (Count > 1 && AtWork && countThreads() > 2)
      act(Arguments[--Count]);
  }
  double Sum = 0;
  for (int I = 0; I < Rows; ++I)
    Sum = Sum / 2 + X[I] * I;
  printf("%a %a %a\n", Sum, X[0], X[Rows / 2]);
}
