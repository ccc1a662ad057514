// A call that the pass knows nothing of is made by the original loop, which then
// goes on to its own end.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
// CHECK-DAG: after_column: calls=1 scheduled=1
// CHECK-DAG: at_place: calls=1 scheduled=1
// CHECK-DAG: by_default: calls=2 scheduled=1
// CHECK-DAG: in_helper: calls=1 scheduled=1

#include "../Inputs/harness.h"
#include <setjmp.h>

enum { N = 3000, Side = 50 };

SETUP void note(int place) { printf("note %d\n", place); }

// The call's place is known in advance, and shortens the count of iterations.
KERNEL void at_place(int n, int place, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] = x[i] / 3 + 1;
    if (i == place)
      note(i);
  }
}

KERNEL void after_column(int n, int last, double *a) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++)
      a[j * n + i] /= 3;
    if (j > last)
      note(j);
  }
}

static jmp_buf failure;

KERNEL static double checked(int i, int limit, double v) {
  if (i == limit)
    longjmp(failure, 1);
  return v / 3;
}

KERNEL void in_helper(int n, int limit, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = checked(i, limit, x[i]);
}

KERNEL void by_default(int n, const int *kind, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    switch (kind[i]) {
    case 0:
      x[i] += x[from[i]];
      break;
    case 1:
      x[from[i]] /= 3;
      break;
    case 2:
      x[i] -= 1;
      break;
    default:
      note(-1);
    }
}

__attribute__((optnone)) int main(void) {
  double *x = numbers(N);
  RUN(at_place(N, N / 2, x), x, N);
  RUN(after_column(Side, Side - 4, x), x, N);
  if (setjmp(failure))
    puts("failed");
  else
    in_helper(N, N / 2, x);
  int *kind = keys(N, 3), *from = keys(N, N);
  RUN(by_default(N, kind, from, x), x, N);
  kind[N / 2] = 7;
  RUN(by_default(N, kind, from, x), x, N);
}
