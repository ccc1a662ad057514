// Products that are constant in the first or last iterations, or once a helper is inlined.
// LLVM folds them in some copies of a loop, and rounds otherwise if it does.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
// RUN: %clang -O2 -march=native %s -o %t.serial
// RUN: %clang -O2 -march=native %spwave %s -o %t.spwave
// RUN: %compare | FileCheck %s

#include "../Inputs/harness.h"

enum { N = 100, COUNT = 5007 };

// Counting down makes the unroller put the odd iteration first.
KERNEL void smooth(long n, const double *x, double *y) {
  double s = 0.66;
#pragma unroll 2
  for (long i = n; i-- > 0;) {
    s = 0.405 * s + x[i];
    y[i] = s + 1 / (1 + 1 / (1 + 1 / (1 + 1 / (1 + x[i])))) / 1024;
  }
}

// What the vectors leave over is unrolled, and its counter is a constant.
KERNEL void counted(const double *restrict x, double *restrict y) {
  for (int i = 0; i < COUNT; i++)
    y[i] = 0.1 * i - x[i];
}

KERNEL double blend(double a, double b, double c) { return a * b + c; }

KERNEL void by_helper(int n, const int *from, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = blend(0.1, 0.7, y[from[i]] / 16);
}

KERNEL double scale(double a, double b, double c, double x) {
  return x * (a * b + c);
}

KERNEL void three_constants(int n, const int *from, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = scale(0.1, 3, -0.29, y[from[i]]);
}

// CHECK: exact: calls=1 scheduled=1
KERNEL void exact(int n, const int *from, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = blend(0.5, 0.7, y[from[i]] / 16);
}

__attribute__((optnone)) int main(void) {
  int *from = keys(N, N);
  double *x = numbers(N), *y = numbers(N);
  for (int n = 1; n < N; n += 2) {
    x[n - 1] /= -4;
    RUN(smooth(n, x, y), y, N);
  }
  double *ramp = NEW(double, COUNT), *rest = NEW(double, COUNT);
  for (int i = 0; i < COUNT; i++)
    ramp[i] = i / 10;
  RUN(counted(ramp, rest), rest, COUNT);
  RUN(by_helper(N, from, y), y, N);
  RUN(exact(N, from, y), y, N);
  RUN(three_constants(N, from, y), y, N);
}
