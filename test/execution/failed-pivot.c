// A factorization that stops at a zero pivot leaves the matrix and its marker
// array exactly as the serial loop does, though later rows may have run.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --match-full-lines --check-prefix
//
// RUN: %compare | %{says}=REGULAR
// REGULAR: status 0
// REGULAR: factor: calls=1 scheduled=1 inspections=1 inspector=direct levels=23
//
// RUN: %compare singular | %{says}=SINGULAR
// SINGULAR: status 11
// SINGULAR: factor: calls=1 scheduled=0 inspections=1 inspector=direct levels=23 serial="{{.*}}the parallel run was undone"

#include "../Inputs/grid.h"

KERNEL int factor(int n, const int *rowptr, const int *col, const int *diag,
                  double *lu, int *marker) {
  for (int i = 0; i < n; i++)
    marker[i] = -1;
  for (int i = 0; i < n; i++) {
    for (int k = rowptr[i]; k < rowptr[i + 1]; k++)
      marker[col[k]] = k;
    for (int k = rowptr[i]; k < diag[i]; k++) {
      int pivot_row = col[k];
      double multiplier = lu[k] *= lu[diag[pivot_row]];
      for (int j = diag[pivot_row] + 1; j < rowptr[pivot_row + 1]; j++) {
        int at = marker[col[j]];
        if (at != -1)
          lu[at] -= multiplier * lu[j];
      }
    }
    if (lu[diag[i]] == 0)
      return i + 1;
    lu[diag[i]] = 1 / lu[diag[i]];
    for (int k = rowptr[i]; k < rowptr[i + 1]; k++)
      marker[col[k]] = -1;
  }
  return 0;
}

int main(int argc, char **argv) {
  (void)argv;
  static int marker[N];
  makeGrid();
  // Row 10 is on level 10, and dozens of later rows are on lower levels.
  if (argc > 1)
    Val[Rowptr[10]] = Val[Diag[10]] = 0;
  printf("status %d\n", factor(N, Rowptr, Col, Diag, Val, marker));
  PRINT(Val);
  PRINT(marker);
}
