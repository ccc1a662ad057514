// The back end fuses a product into a sum only if it has no other use. Taking
// the sum out of the executor must not change that.
//
// RUN: %clang -O2 -march=native -ffp-contract=fast %s -o %t.serial
// RUN: %clang -O2 -march=native -ffp-contract=fast %spwave %s -o %t.spwave
// RUN: %compare | FileCheck %s
// CHECK-DAG: stored: calls=1 scheduled=1
// CHECK-DAG: added: calls=1 scheduled=1
// CHECK-DAG: only_summed: calls=1 scheduled=1

#include <stdio.h>

#define SWEEP(name, update)                                                    \
  __attribute__((noinline)) double name(int n, const int *col, double *x,      \
                                        const double *b) {                     \
    double sum = 0;                                                            \
    for (int i = 0; i < n; i++) {                                              \
      double t = x[col[i]] * b[i];                                             \
      update;                                                                  \
      sum += t;                                                                \
    }                                                                          \
    return sum;                                                                \
  }

SWEEP(stored, x[i] = t)
SWEEP(added, x[i] += t)
SWEEP(only_summed, x[i] = x[col[i]] / 3 + 1)

enum { N = 1000 };
int col[N];
double x[N], b[N];

int main(void) {
  for (int k = 0; k < 3; k++) {
    for (int i = 0; i < N; i++) {
      col[i] = i * 37 % N;
      x[i] = 1.0 / (3 + i % 11);
      b[i] = 1.0 / (1 + i % 13) - 0.3;
    }
    printf("%a\n", (k == 0 ? stored : k == 1 ? added : only_summed)(N, col, x, b));
    for (int i = 0; i < N; i++)
      printf("%a\n", x[i]);
  }
}
