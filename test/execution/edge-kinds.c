// Each call has one kind of dependence alone, so that no edge of another kind can
// stand in for a missing one.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#include "../Inputs/grid.h"

// CHECK: anti: calls=1 scheduled=1 inspections=1 inspector=direct
KERNEL void anti(int n, const int *rowptr, const int *col, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      if (col[j] > i)
        sum += x[col[j]] / 3;
    x[i] = sum;
  }
}

// CHECK: flow: calls=1 scheduled=1 inspections=1 inspector=direct
KERNEL void flow(int n, const int *rowptr, const int *col, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      if (col[j] < i)
        sum += x[col[j]] / 3;
    x[i] = sum;
  }
}

// CHECK: move: calls=3 scheduled=3 inspections=3 inspector=traced
KERNEL void move(int n, const int *from, const int *to, double *x) {
  for (int i = 0; i < n; i++)
    x[to[i]] = x[from[i]] / 3 + i;
}

// CHECK: output: calls=1 scheduled=1 inspections=1 inspector=direct
KERNEL void output(int n, const int *rowptr, const int *col, const double *b,
                   double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum += b[col[j]];
    x[i] = sum;
    x[i + 3] = -sum;
  }
}

/// The indices from `first` on, each of them `repeats` times.
SETUP int *ascending(int first, int repeats) {
  int *index = NEW(int, N);
  for (int i = 0; i < N; i++)
    index[i] = first + i / repeats;
  return index;
}

int main(void) {
  enum { Size = 2 * N };
  double *x = numbers(Size);
  makeGrid();
  RUN(anti(N, Rowptr, Col, x), x, Size);
  RUN(flow(N, Rowptr, Col, x), x, Size);
  RUN(output(N, Rowptr, Col, numbers(N), x), x, Size);
  // Flow, anti and output dependences, in that order.
  RUN(move(N, ascending(0, 1), ascending(3, 1), x), x, Size);
  RUN(move(N, ascending(3, 1), ascending(0, 1), x), x, Size);
  RUN(move(N, ascending(N, 1), ascending(0, 2), x), x, Size);
}
