// A signal that arrives during a loop is handled before the loop ends, on the
// calling thread, and while no other is at work. The handler may return, jump or
// exit.
//
// RUN: %build-both
// RUN: %same returns | FileCheck %s --check-prefixes=CHECK,RETURNS
// RUN: %same exits | FileCheck %s
//
// If the rest of the call gets fewer threads, one takes their turns.
// RUN: %same forks | FileCheck %s --check-prefixes=CHECK,RETURNS
//
// A signal with no handler ends the process, even if an iteration never would.
// RUN: %same hangs | FileCheck %s --check-prefix=HANGS
//
// Beside a handler that may jump there must be no other thread, so a timer signals.
// RUN: %clang -O2 -DJUMPS %s -lm -o %t.serial
// RUN: %clang -O2 -DJUMPS %spwave %s -lm -o %t.spwave
// RUN: %same jumps | FileCheck %s --check-prefixes=CHECK,JUMPS

// CHECK:       unfinished 1, still 1, on the caller 1
// CHECK:       status 0
// RETURNS-DAG: slowly: 2 threads
// RETURNS-DAG: chained: 2 threads
// JUMPS:       relax: 2 threads
// HANGS:       status -26

#include "Inputs/loops.h"
#include <setjmp.h>
#include <sys/time.h>

enum { Rows = 1 << 17, Returns = 0, Jumps, Exits, Forks };

KERNEL void slowly(int n, double *x) {
  for (int i = 0; i < n; i++) {
    double value = x[i];
    for (int k = 0; k < 200; k++)
      value = cos(value) + 2;
    x[i] = value;
  }
}

KERNEL void chained(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) {
    double value = x[from[i]];
    for (int k = 0; k < 200; k++)
      value = cos(value) + 2;
    x[i] = value;
  }
}

KERNEL void endless(int n, const int *from, double *x, double limit) {
  for (int i = 0; i < n; i++) {
    double value = x[from[i]];
    while (value < limit)
      value = cos(value);
    x[i] = value;
  }
}

static double *Data;
static pthread_t Main;
static sigjmp_buf Escape;
static int Action, IsChild;

SETUP int countUntouched(void) {
  int count = 0;
  for (int i = 0; i < Rows; i++)
    count += Data[i] == 0;
  return count;
}

SETUP void handle(int signal) {
  int left = countUntouched();
  usleep(20000);
  printf("unfinished %d, still %d, on the caller %d\n", left > 1 && signal,
         left == countUntouched(), pthread_equal(pthread_self(), Main));
  if (Action == Jumps || Action == Exits)
    munmap(Data, Rows * sizeof *Data);
#ifdef JUMPS
  siglongjmp(Escape, 1);
#endif
  if (Action == Exits)
    exit(0);
  fflush(stdout);
  if (Action == Forks && !IsChild && (IsChild = fork() == 0))
    pin();
  wait(NULL);
}

SETUP void *signalOnceBegun(void *unused) {
  while (*(volatile double *)Data == 0)
    usleep(100);
  pthread_kill(Main, SIGUSR1);
  return unused;
}

__attribute__((optnone)) int main(int argc, char **argv) {
  int *from = NEW(int, Rows);
  for (int i = 0; i < Rows; i++)
    from[i] = i < 1000 ? i : i - 1000;
  if (CASE("hangs")) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 200000}}, NULL);
    endless(Rows, from, numbers(Rows), 5);
  }
  Action = CASE("jumps") ? Jumps : CASE("exits") ? Exits : CASE("forks") ? Forks : 0;
  Main = pthread_self();
  signal(SIGUSR1, handle);
  signal(SIGALRM, handle);
  for (volatile int sparse = 0; sparse < 2; sparse++) {
    Data = mmap(NULL, Rows * sizeof *Data, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Action == Jumps)
      ualarm(20000, 0);
    else
      pthread_detach(start(signalOnceBegun, NULL));
    if (sigsetjmp(Escape, 1))
      continue;
    sparse ? chained(Rows, from, Data) : slowly(Rows, Data);
    SHOW(Data, Rows);
    fflush(stdout);
    if (IsChild)
      _exit(0);
  }
  workAndPrint(NULL);
}
