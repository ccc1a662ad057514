// A schedule is reused exactly when the index data is as it was inspected.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --match-full-lines --check-prefix
//
// RUN: %compare values | %{says}=KEPT
// KEPT: sweep: calls=3 scheduled=3 inspections=1 inspector=direct levels=23
//
// The third call has the first pattern again, which is still cached.
// RUN: %compare column | %{says}=EDITED
// RUN: %compare offset | %{says}=EDITED
// EDITED: sweep: calls=3 scheduled=3 inspections=2 inspector=direct levels=23

#include "../Inputs/grid.h"
#include <string.h>

KERNEL void sweep(int n, const int *rowptr, const int *col, const double *val,
                  double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum -= val[j] * x[col[j]];
    x[i] += sum / 16;
  }
}

SETUP void run(void) {
  static double x[N];
  fill(x, 1);
  sweep(N, Rowptr, Col, Val, x);
  PRINT(x);
}

int main(int argc, char **argv) {
  const char *edit = argv[argc - 1];
  makeGrid();
  run();
  // Either edit of the pattern makes the first point of a grid line wait for
  // the last point of the line before, which the old schedule runs later.
  if (!strcmp(edit, "column"))
    Col[Rowptr[Side]] = Side - 1;
  else if (!strcmp(edit, "offset"))
    Rowptr[Side] = Diag[Side - 1];
  else
    Val[Diag[Side]] = 20;
  run();
  makeGrid();
  run();
}
