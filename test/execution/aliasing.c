// Arguments may overlap in any way, and differently from one call to the next.
// Each case follows a call with separate arrays.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --match-full-lines --check-prefix
//
// Solving in place adds no dependence, so it needs no new inspection.
// RUN: %compare same | %{says}=SAME
// SAME: solve: calls=2 scheduled=2 inspections=1 inspector=direct levels=23
//
// With b[i] the same as x[i - 1], every row waits for the one before.
// RUN: %compare shifted | %{says}=SHIFTED
// SHIFTED: solve: calls=2 scheduled=2 inspections=2 inspector=traced levels=144
//
// RUN: %compare values | %{says}=VALUES
// VALUES: solve: calls=2 scheduled=2 inspections=2 inspector=traced levels={{[0-9]+}}
//
// RUN: %compare indices | %{says}=INDICES
// INDICES: follow: calls=2 scheduled=1 {{.*}} serial="the loop may overwrite its own indices, bounds or pointers, or overlaps a sum or count that it keeps in memory"

#include "../Inputs/grid.h"
#include <string.h>

KERNEL void solve(int n, const int *rowptr, const int *col, const int *diag,
                  const double *val, const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = b[i];
    for (int j = rowptr[i]; j < diag[i]; j++)
      sum -= val[j] * x[col[j]];
    x[i] = sum / val[diag[i]];
  }
}

KERNEL void follow(int n, const int *from, int *x) {
  for (int i = 0; i < n; i++)
    x[i + 1] = (x[from[i]] + 5) % n;
}

int main(int argc, char **argv) {
  static double b[N], x[N + 1];
  static int labels[N + 1];
  const char *overlap = argv[argc - 1];
  makeGrid();
  fill(b, 1);
  solve(N, Rowptr, Col, Diag, Val, b, x);
  if (!strcmp(overlap, "same")) {
    solve(N, Rowptr, Col, Diag, Val, x, x);
  } else if (!strcmp(overlap, "shifted")) {
    solve(N, Rowptr, Col, Diag, Val, x, x + 1);
  } else if (!strcmp(overlap, "values")) {
    solve(N, Rowptr, Col, Diag, Val, b, Val + 2 * N);
  } else {
    follow(N, Col, labels);
    follow(N, Col, Col);
  }
  PRINT(x);
  PRINT(labels);
  PRINT(Val);
  PRINT(Col);
}
