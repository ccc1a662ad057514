// A loop with private counts or cursors has no schedule to fall back on. Its rows
// must be independent, or it runs serially.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --check-prefix
//
// RUN: %compare offsets | %{says}=ROWS
// RUN: %compare diagonal | %{says}=ROWS
// ROWS: scale_and_count: calls=2 scheduled=1 inspections=0 {{.*}} serial="a subscript wraps around, or may run into the next row"
//
// RUN: %compare fills | %{says}=FILLS
// FILLS: two_fills: calls=2 scheduled=1 inspections=0 {{.*}} serial="an array that the loop writes may overlap another"

#include "../Inputs/grid.h"

KERNEL void scale_and_count(int n, const int *rowptr, const int *col,
                            const int *diag, double *val, int *count) {
  for (int i = 0; i < n; i++) {
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++) {
      val[j] = val[j] / 3 + i;
      count[col[j]]++;
    }
    if (rowptr[i] < rowptr[i + 1])
      val[diag[i]] /= 5;
  }
}

KERNEL void two_fills(int n, const int *key, int *next, int *a, int *b) {
  for (int i = 0; i < n; i++) {
    int at = next[key[i]]++;
    a[at] = i;
    b[at] = -i;
  }
}

int main(int argc, char **argv) {
  static int count[N], out[5 * N];
  makeGrid();
  if (CASE("fills")) {
    two_fills(N, keys(N, 2), (int[]){0, N}, out, out + 2 * N);
    two_fills(N, keys(N, 2), (int[]){0, N}, out, out + 1);
  } else {
    scale_and_count(N, Rowptr, Col, Diag, Val, count);
    if (CASE("diagonal"))
      Diag[50] = Diag[100];
    else
      // Row 50 ends before it starts, so rows 49 and 51 overlap.
      Rowptr[50] = Rowptr[51] + 2;
    scale_and_count(N, Rowptr, Col, Diag, Val, count);
  }
  PRINT(Val);
  PRINT(count);
  PRINT(out);
}
