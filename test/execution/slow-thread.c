// However far one thread falls behind, the others wait for what they need of it.
//
// RUN: %clang -O2 -Wall -Wextra -Werror %s -o %t.serial
// RUN: %clang -Wall -Wextra -Werror -I%root -c %S/../Inputs/slow-thread.c -o %t.o
// RUN: %clang -O2 %spwave %s %t.o -o %t.spwave \
// RUN:   -Wl,--wrap=spwave_next_task -l:libomp.so.5
// RUN: env SLOW_THREAD=0 %compare | FileCheck %s
// RUN: env SLOW_THREAD=1 %compare | FileCheck %s

#include "../Inputs/grid.h"

// CHECK: pipeline: calls=1 scheduled=1 inspections=0
KERNEL void pipeline(int n, double *u) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      u[i * n + j] += (u[(i - 1) * n + j] - u[i * n + j - 1]) / 3;
}

// CHECK: sum: calls=1 scheduled=1 inspections=0
KERNEL void sum(int n, double *x) {
  double total = 0;
  for (int i = 1; i < n; i++)
    total += 1 / (x[i] + 1 / (x[i] + 1 / x[i]));
  x[0] = total;
}

// CHECK: sweep: calls=1 scheduled=1 inspections=1
KERNEL void sweep(int n, const int *rowptr, const int *col, const double *val,
                  double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum -= val[j] * x[col[j]];
    x[i] += sum / 16;
  }
}

int main(void) {
  // A sweep over a small grid would be left to one thread.
  enum { Width = 64, Rows = Width * Width };
  Matrix A = {.ptr = NEW(int, Rows + 1),
              .col = NEW(int, 5 * Rows),
              .diag = NEW(int, Rows),
              .val = NEW(double, 5 * Rows)};
  assemble(&A, Width, 5, All);
  double *x = numbers(Rows);
  RUN(pipeline(Width, x), x, Rows);
  RUN(sum(Rows, x), x, Rows);
  RUN(sweep(Rows, A.ptr, A.col, A.val, x), x, Rows);
}
