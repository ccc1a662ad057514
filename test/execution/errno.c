// After a loop, errno is what the serially last failing call left, or else what
// it was before. Floating-point flags raised on any thread reach the caller.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s --match-full-lines
//
// CHECK: errno EILSEQ invalid 0 overflow 0
// CHECK: errno EDOM invalid 1 overflow 0
// CHECK: errno ERANGE invalid 1 overflow 1
// CHECK: errno EDOM invalid 1 overflow 1
// CHECK: roots: calls=4 scheduled=4 inspections=1 inspector=direct levels=23

#include "../Inputs/grid.h"
#include <errno.h>
#include <fenv.h>
#include <math.h>

KERNEL void roots(int n, const int *rowptr, const int *col, const double *d,
                  const double *e, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum += x[col[j]] / 64;
    x[i] = fmin(sqrt(d[i] + sum), 2) + fmin(exp(e[i] + sum), 2);
  }
}

SETUP void run(int negative_row, int huge_row) {
  static double d[N], e[N], x[N];
  fill(d, 1);
  fill(e, 2);
  fill(x, 3);
  if (negative_row)
    d[negative_row] = -5;
  if (huge_row)
    e[huge_row] = 1e4;
  feclearexcept(FE_ALL_EXCEPT);
  errno = EILSEQ;
  roots(N, Rowptr, Col, d, e, x);
  int error = errno, flags = fetestexcept(FE_ALL_EXCEPT);
  printf("errno %s invalid %d overflow %d\n",
         error == EILSEQ   ? "EILSEQ"
         : error == EDOM   ? "EDOM"
         : error == ERANGE ? "ERANGE"
                           : "other",
         !!(flags & FE_INVALID), !!(flags & FE_OVERFLOW));
  PRINT(x);
}

int main(void) {
  makeGrid();
  run(0, 0);
  run(70, 0);
  // The later of these two rows is on a much earlier level.
  run(Side - 1, Side);
  run(Side, Side - 1);
}
