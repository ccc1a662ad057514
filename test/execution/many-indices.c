// A inspector with many index arrays has the runtime keep their hulls. An edit at
// the far end of the last of them still has to be seen.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
// CHECK: chase: calls=2 scheduled=2

#include "../Inputs/harness.h"

enum { N = 4000 };

KERNEL void chase(int n, const int *a, const int *b, const int *c, const int *d,
                  const int *e, const int *f, const int *g, double *x) {
  for (int i = 0; i < n; i++)
    x[i] -= 0.5 * x[a[b[c[d[e[f[g[i]]]]]]]];
}

__attribute__((optnone)) int main(void) {
  int *index[7];
  for (int k = 0; k < 7; k++) {
    index[k] = NEW(int, N);
    for (int i = 0; i < N; i++)
      index[k][i] = i;
  }
  double *x = numbers(N);
  for (int call = 0; call < 2; call++) {
    RUN(chase(N, index[0], index[1], index[2], index[3], index[4], index[5],
              index[6], x),
        x, N);
    for (int i = N - 100; i < N; i++)
      index[0][i] = i - 1;
  }
}
