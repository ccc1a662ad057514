// Under auto, a GPU gets a trial once a loop has run for long, and nothing is
// loaded before. The program has its own clock, by which each call is long.
//
// REDEFINE: %{flags} = -rdynamic
// RUN: %build-offload
//
// RUN: %on-devices --schedule auto --only gpu 4000 | FileCheck %s --check-prefix=LONG
// LONG: multiply: calls=4000 device={{[1-9]}}
//
// RUN: %on-devices --schedule auto --only gpu 20 | FileCheck %s --check-prefix=SHORT
// SHORT: multiply: calls=20 device=0 {{.*}} why="the loop has not yet run long enough to repay a trial on a device"
//
// RUN: %on-devices --schedule auto --only host 4000 | FileCheck %s --check-prefix=NONE
// NONE: multiply: calls=4000 device=0 {{.*}} why="there is no GPU driver, libcuda.so"
//
// RUN: env %simulated-gpu %t.spwave 4000 maps | grep libLLVMOffload
// RUN: env %simulated-gpu %t.spwave 20 maps | not grep -E 'libcuda|LLVM|omptarget'
// RUN: env %no-gpu %t.spwave 4000 maps | not grep -E 'libcuda|LLVM|omptarget'

#include "Inputs/sweep.h"
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static _Atomic long Ticks;

int clock_gettime(clockid_t Clock, struct timespec *Time) {
  (void)Clock;
  long Now = Ticks += 1000000;
  *Time = (struct timespec){Now / 1000000000, Now % 1000000000};
  return 0;
}

int main(int argc, char **argv) {
  Matrix A = largeGrid(32);
  double *X = numbers(A.n), *Y = numbers(A.n);
  for (int Left = atoi(argv[1]); Left; --Left) {
    multiply(A, X, Y);
    X[Left % A.n] += Y[Left % A.n] / 64;
    Ticks += 50000000;
  }
  SHOW(X, A.n);
  FILE *Maps = fopen("/proc/self/maps", "r");
  for (int Next; argc > 2 && (Next = getc(Maps)) != EOF;)
    putchar(Next);
}
