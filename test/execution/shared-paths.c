// Two ways of a branch on a computed value reach one access with different
// indices. The inspector has to see both, or it misses that y is x.
//
// RUN: %build-both
// RUN: %compare apart | FileCheck %s
// RUN: %compare same
// CHECK-DAG: constant_first: calls=1 scheduled=1
// CHECK-DAG: constant_last: calls=1 scheduled=1

#include "../Inputs/harness.h"

enum { N = 4000 };

#define SWEEP(Name, Condition)                                                 \
  KERNEL void Name(int n, const int *prev, const int *nb, const double *y,     \
                   double *x) {                                                \
    for (int i = 0; i < n; i++) {                                              \
      if (prev[i] < 0)                                                         \
        continue;                                                              \
      double s = x[i] + 0.25 * x[prev[i]];                                     \
      int k;                                                                   \
      if (Condition)                                                           \
        k = 0;                                                                 \
      else if ((k = nb[i]) < 0)                                                \
        goto skip;                                                             \
      s += 0.5 * y[k];                                                         \
    skip:                                                                      \
      x[i] = s;                                                                \
    }                                                                          \
  }

SWEEP(constant_first, s > 1e3)
SWEEP(constant_last, !(s < 1e3))

__attribute__((optnone)) int main(int argc, char **argv) {
  int *prev = NEW(int, N), *nb = NEW(int, N);
  for (int i = 0; i < N; i++) {
    prev[i] = i < 100 ? -1 : i - 100;
    nb[i] = i % 4 == 3 ? -1 : i;
  }
  double *x = numbers(N + 1) + 1, *y = CASE("same") ? x - 1 : numbers(N);
  RUN(constant_first(N, prev, nb, y, x), x, N);
  RUN(constant_last(N, prev, nb, y, x), x, N);
}
