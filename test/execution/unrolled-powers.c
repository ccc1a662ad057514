// Unrolling shows LLVM the exponents in a table, and it then replaces pow.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s --implicit-check-not=calls=

#include "../Inputs/harness.h"
#include <math.h>

enum { N = 5000, TERMS = 24 };

#define FOUR 2, -1, 2, 3
static const double exponents[TERMS] = {FOUR, FOUR, FOUR, FOUR, FOUR, FOUR};

KERNEL void inner_loop(long n, const double *x, double *y) {
  for (long i = 0; i < n; i++)
    for (int k = 0; k < TERMS; k++)
      y[TERMS * i + k] = pow(x[i], exponents[k]);
}

// CHECK: never_unrolled: calls=1 scheduled=1
KERNEL void never_unrolled(long n, const double *x, double *y) {
  for (long i = 0; i < n; i++)
#pragma clang loop unroll(disable) vectorize(disable)
    for (int k = 0; k < TERMS; k++)
      y[TERMS * i + k] = pow(x[i], exponents[k]);
}

__attribute__((optnone)) int main(void) {
  double *x = NEW(double, N), *y = NEW(double, N * TERMS);
  for (int i = 0; i < N; i++)
    x[i] = 1 + drand48();
  RUN(inner_loop(N, x, y), y, N * TERMS);
  RUN(never_unrolled(N, x, y), y, N * TERMS);
}
