// Gustavson's product keeps a row in a dense accumulator. The inspector verifies,
// once for each pattern, that a row resets all that it has filled.
//
// RUN: %build-both
// RUN: %compare whole | FileCheck %s --check-prefix=WHOLE
// RUN: %compare edited | FileCheck %s --check-prefix=EDITED
// WHOLE: multiply: calls=2 scheduled=2 inspections=1
// EDITED: multiply: calls=2 scheduled=1 {{.*}} serial="a work array is not clean on entry, or is not left so"

#include "../Inputs/harness.h"

KERNEL void multiply(int n, const int *start, const int *column, const double *a,
                     const int *out_start, const int *out_column, double *out,
                     double *row) {
  for (int i = 0; i < n; i++) {
    for (int p = start[i]; p < start[i + 1]; p++)
      for (int q = start[column[p]]; q < start[column[p] + 1]; q++)
        row[column[q]] += a[p] * a[q];
    for (int p = out_start[i]; p < out_start[i + 1]; p++) {
      out[p] = row[out_column[p]];
      row[out_column[p]] = 0;
    }
  }
}

enum { Rows = 300 };

// A cyclic band with this many entries in each row.
SETUP void band(int width, int **start, int **column) {
  *start = NEW(int, Rows + 1);
  *column = NEW(int, Rows *width);
  for (int i = 0; i < Rows; i++) {
    (*start)[i + 1] = (i + 1) * width;
    for (int k = 0; k < width; k++)
      (*column)[i * width + k] = (i + k) % Rows;
  }
}

int main(int argc, char **argv) {
  int *start, *column, *out_start, *out_column;
  band(3, &start, &column);
  band(5, &out_start, &out_column);
  double *a = numbers(3 * Rows), *out = NEW(double, 5 * Rows),
         *row = NEW(double, Rows);
  RUN(multiply(Rows, start, column, a, out_start, out_column, out, row), out,
      5 * Rows);
  // Row 100 now reaches outside the product's pattern.
  if (CASE("edited"))
    column[3 * 100] = 200;
  RUN(multiply(Rows, start, column, a, out_start, out_column, out, row), out,
      5 * Rows);
  SHOW(row, Rows);
}
