// A marker array looks like scratch, but holds a mark from before the loop, or one
// that a row leaves for later rows.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --check-prefix
//
// RUN: %compare tidy | %{says}=TIDY
// TIDY: select_entries: calls=1 scheduled=1
//
// RUN: %compare marked | %{says}=MARKED
// MARKED: select_entries: calls=1 scheduled=0 {{.*}} serial="a work array is not clean on entry
//
// RUN: %compare untidy | %{says}=UNTIDY
// UNTIDY: select_entries: calls=1 scheduled=0 {{.*}} serial="{{.*}}the parallel run was undone"

#include "../Inputs/grid.h"

KERNEL void select_entries(int n, const int *rowptr, const int *set,
                           const int *cleared, const double *val, double *x,
                           int *marker) {
  for (int i = 0; i < n; i++) {
    for (int k = rowptr[i]; k < rowptr[i + 1]; k++)
      marker[set[k]] = 1;
    double sum = 0;
    for (int k = rowptr[i]; k < rowptr[i + 1]; k++)
      sum += marker[k % n] * val[k];
    x[i] = sum;
    for (int k = rowptr[i]; k < rowptr[i + 1]; k++)
      marker[cleared[k]] = 0;
  }
}

int main(int argc, char **argv) {
  static double x[N];
  static int marker[N + 1], cleared[5 * N];
  makeGrid();
  memcpy(cleared, Col, sizeof cleared);
  // This is the last row to mark its first column.
  if (CASE("untidy"))
    cleared[Rowptr[50]] = 50;
  // The row clears as many marks as it sets, though not the same ones.
  if (CASE("marked"))
    marker[cleared[Rowptr[50]] = N] = 1;
  select_entries(N, Rowptr, Col, cleared, Val, x, marker);
  PRINT(x);
  PRINT(marker);
}
