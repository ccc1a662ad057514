// The rows of each nest have one kind of dependence alone, so that no other kind
// can stand in for it.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#include "../Inputs/harness.h"

// CHECK: anti: calls=1 scheduled=1 inspections=0
KERNEL void anti(long n, long m, double *u) {
  for (long i = 0; i < n - 1; i++)
    for (long j = 0; j < m; j++)
      u[i * m + j] = u[(i + 1) * m + j] / 3;
}

// CHECK: flow: calls=1 scheduled=1 inspections=0
KERNEL void flow(long n, long m, double *u) {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < m; j++)
      u[i * m + j] = u[(i - 1) * m + j] / 3;
}

// CHECK: output: calls=1 scheduled=1 inspections=0
KERNEL void output(long n, long m, const double *b, double *u) {
  for (long i = 0; i < n - 1; i++)
    for (long j = 0; j < m; j++) {
      double value = b[i * m + j] / 3;
      u[i * m + j] = value;
      u[(i + 1) * m + j] = -value;
    }
}

int main(void) {
  enum { Rows = 45, Columns = 67, Size = Rows * Columns };
  double *u = numbers(Size);
  RUN(anti(Rows, Columns, u), u, Size);
  RUN(flow(Rows, Columns, u), u, Size);
  RUN(output(Rows, Columns, numbers(Size), u), u, Size);
}
