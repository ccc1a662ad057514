// Under -ffast-math a program may differ from its build without the plugin, but it
// gives one answer, whether or not its loops run in parallel.
//
// DEFINE: %{flags} =
// DEFINE: %{check} = \
// DEFINE:   %clang %{flags} -g -fverify-intermediate-code %spwave %s -lm -o %t.spwave && \
// DEFINE:   printf '#!/bin/sh\nSPWAVE_SCHEDULE=serial exec %t.spwave\n' > %t.serial && \
// DEFINE:   chmod +x %t.serial && %compare | FileCheck %s
//
// REDEFINE: %{flags} = -O2 -ffast-math
// RUN: %{check}
// REDEFINE: %{flags} = -O3 -ffast-math -march=native
// RUN: %{check}
// REDEFINE: %{flags} = -O3 -ffast-math -march=native -ffp-contract=on
// RUN: %{check}
//
// CHECK: by_helper: calls=1 scheduled=1
// CHECK-NOT: dot:
// CHECK: energy: calls=1 scheduled=1
// CHECK: normalize: calls=1 scheduled=1
// CHECK: sweep: calls=1 scheduled=1

#include "../Inputs/harness.h"
#include <math.h>

enum { N = 5000, WIDTH = 37 };

KERNEL void sweep(int n, const int *rowptr, const int *col, const double *val,
                  double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum += val[j] * x[col[j]];
    x[i] = 0.3 * x[i] + sum / 77;
  }
}

KERNEL double row(int begin, int end, const int *col, const double *x) {
  double sum = 0;
  for (int j = begin; j < end; j++)
    sum += x[col[j]];
  return sum;
}

KERNEL void by_helper(int n, const int *rowptr, const int *col, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = row(rowptr[i], rowptr[i + 1], col, x) / WIDTH;
}

// Vectors of floats would use the processor's estimates, and scalars would not.
KERNEL void normalize(int n, float scale, const double *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i] = fmaxf((float)x[i] / scale + 1, y[i]) / ((float)x[i] + 1);
}

KERNEL double energy(int n, const double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += exp(x[i]) * x[i];
  return sum;
}

KERNEL double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

__attribute__((optnone)) int main(void) {
  int *rowptr = NEW(int, N + 1), *col = keys(N * WIDTH, N);
  for (int i = 0; i <= N; i++)
    rowptr[i] = i * WIDTH;
  double *val = numbers(N * WIDTH), *x = numbers(N);
  float *y = NEW(float, N);
  RUN(sweep(N, rowptr, col, val, x), x, N);
  RUN(by_helper(N, rowptr, col, x), x, N);
  RUN(normalize(N, 0.7f, x, y), y, N);
  printf("%a %a\n", energy(N, x), dot(N, x, val));
}
