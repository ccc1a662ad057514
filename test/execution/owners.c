// Threads own ranges of the targets only if a loop does nothing but update them.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s --implicit-check-not=owners
// CHECK-DAG: assembly: owners
// CHECK-DAG: backwards: owners
// CHECK-DAG: coincides: calls=2 scheduled=2 inspections=2
// CHECK-DAG: flux: owners
// CHECK-DAG: keeps: calls=1 scheduled=1
// CHECK-DAG: overlaps: calls=1 scheduled=1 inspections=1 inspector=traced
// CHECK-DAG: reads: calls=1 scheduled=1

#include "../Inputs/harness.h"

enum { Cells = 3000, Faces = 3 * Cells };
static int lo[Faces], hi[Faces];
static double weight[Faces];

KERNEL void flux(int n, double *restrict x, double *restrict y) {
  for (int f = 0; f < n; f++) {
    x[lo[f]] -= weight[f];
    x[hi[f]] = x[hi[f]] * 0.75 + weight[f];
    y[hi[f]] = weight[f];
  }
}

KERNEL void backwards(int n, double *x) {
  for (int f = n - 1; f >= 0; f--)
    x[hi[f]] = x[hi[f]] / 3 + weight[f];
}

KERNEL void assembly(int n, const int *ptr, const int *col, double *x) {
  for (int f = 0; f < n; f++)
    for (int p = ptr[lo[f] / 8]; p < ptr[lo[f] / 8 + 1]; p++)
      if (col[p] == lo[f]) {
        x[p] = x[p] / 3 + weight[f];
        break;
      }
}

// The old value goes somewhere else too.
KERNEL void keeps(int n, double *restrict x, double *restrict y) {
  for (int f = 0; f < n; f++) {
    double old = x[hi[f]];
    x[hi[f]] = old / 3 + weight[f];
    y[lo[f]] = old;
  }
}

KERNEL void reads(int n, double *x) {
  for (int f = 0; f < n; f++)
    x[hi[f]] -= weight[f] * x[lo[f]] / 4;
}

KERNEL void overlaps(int n, double *x, const double *y) {
  for (int f = 0; f < n; f++)
    x[hi[f]] += y[lo[f]] / 4;
}

// Each element of y is read only where x is updated.
KERNEL void coincides(int n, double *x, const double *y) {
  for (int f = 0; f < n; f++) {
    double flow = (y[lo[f]] - y[hi[f]]) / 8;
    x[lo[f]] -= flow;
    x[hi[f]] += flow;
  }
}

static double x[Cells + 64], y[Cells + 64];
static int ptr[Cells], col[Cells + 64];

SETUP void prepare(void) {
  for (int f = 0; f < Faces; f++)
    lo[f] = f / 3, hi[f] = f / 3 + 1 + f % 3 * 20, weight[f] = noise(f);
  for (int i = 0; i < Cells; i++)
    ptr[i] = 8 * i, col[i] = i ^ 5, x[i] = noise(i);
}

int main(int argc, char **argv) {
  (void)argv;
  int n = Faces * argc;
  prepare();
  flux(n, x, y), PRINT(x), PRINT(y);
  backwards(n, x), PRINT(x);
  assembly(n, ptr, col, x), PRINT(x);
  keeps(n, x, y), PRINT(x), PRINT(y);
  reads(n, x), PRINT(x);
  overlaps(n, x, x + argc), PRINT(x);
  coincides(n, x, y), coincides(n, x, x), PRINT(x);
}
