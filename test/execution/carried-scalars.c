// Sums, maxima and cursors that pass from one iteration to the next keep their
// serial order, and so their rounding.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s --match-full-lines

#include "../Inputs/grid.h"
#include <math.h>

// CHECK: cursor: calls=1 scheduled=1 inspections=1 inspector=direct levels=23
KERNEL int cursor(int n, const int *length, const int *col, const double *val,
                  double *x) {
  int at = 0;
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int k = 0; k < length[i]; k++, at++)
      sum -= val[at] * x[col[at]];
    x[i] += sum / 16;
  }
  return at;
}

struct norms {
  double squares, largest;
  int where;
};

// CHECK: residual: calls=1 scheduled=1 inspections=1 inspector=direct levels=23
KERNEL struct norms residual(int n, const int *rowptr, const int *col,
                             const double *val, double *x) {
  double squares = 0, largest = 0;
  int where = -1;
  for (int i = 0; i < n; i++) {
    double r = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      r -= val[j] * x[col[j]];
    x[i] += r / 16;
    squares += r * r;
    if (fabs(r) > largest) {
      largest = fabs(r);
      where = i;
    }
  }
  return (struct norms){squares, largest, where};
}

// The second call sums into x itself, so the sum cannot be put off.
// CHECK: total: calls=2 scheduled=1 {{.*}} levels=23 serial="{{.+}}"
KERNEL void total(int n, const int *rowptr, const int *col, double *x,
                  double *sum) {
  for (int i = 0; i < n; i++) {
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      x[i] += x[col[j]] / 16;
    *sum += x[i];
  }
}

int main(void) {
  static double x[N];
  static int length[N];
  makeGrid();
  fill(x, 1);
  struct norms found = residual(N, Rowptr, Col, Val, x);
  printf("%a %a %d\n", found.squares, found.largest, found.where);
  PRINT(x);
  total(N, Rowptr, Col, x, &found.squares);
  printf("%a\n", found.squares);
  total(N, Rowptr, Col, x, x + 70);
  PRINT(x);
  for (int i = 0; i < N; i++)
    length[i] = Rowptr[i + 1] - Rowptr[i];
  printf("%d\n", cursor(N, length, Col, Val, x));
  PRINT(x);
}
