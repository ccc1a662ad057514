// The index data stays the same, but another trip count or another offset gives
// other dependences.
//
// RUN: %build-both
// RUN: %compare offset | FileCheck %s
// RUN: %compare trips | FileCheck %s
// CHECK: shifted: calls=2 scheduled=2 inspections=2

#include "../Inputs/grid.h"

KERNEL void shifted(int n, int offset, const int *rowptr, const int *col,
                    double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum += x[col[j] + offset];
    x[i] += sum / 16;
  }
}

int main(int argc, char **argv) {
  double *x = numbers(2 * N);
  makeGrid();
  // What is read lies beyond all that is written, so any order will do.
  shifted(N, N, Rowptr, Col, x);
  if (CASE("offset"))
    shifted(N, 0, Rowptr, Col, x);
  else
    shifted(N / 2, N, Rowptr, Col, x);
  SHOW(x, 2 * N);
}
