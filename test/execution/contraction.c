// The back end fuses a product into a sum only if it has no other use. Taking
// the sum out of the executor must not change that, nor must inlining a helper.
//
// RUN: %clang -O2 -march=native -ffp-contract=fast %s -o %t.serial
// RUN: %clang -O2 -march=native -ffp-contract=fast %spwave %s -o %t.spwave
// RUN: %compare | FileCheck %s
// CHECK: only_summed: calls=1 scheduled=1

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

__attribute__((noinline)) static void add(double *to, double term) {
  *to += term;
}

__attribute__((noinline)) double by_helper(int n, const int *col, double *x,
                                           const double *b) {
  for (int i = 0; i < n; i++)
    add(&x[i], x[col[i]] * b[i]);
  return 0;
}

SWEEP(stored, x[i] = t)
SWEEP(added, x[i] += t)
SWEEP(only_summed, x[i] = x[col[i]] / 3 + 1)

enum { N = 1000 };
int col[N];
double x[N], b[N];

int main(void) {
  for (int k = 0; k < 4; k++) {
    for (int i = 0; i < N; i++) {
      col[i] = i * 37 % N;
      x[i] = 1.0 / (3 + i % 11);
      b[i] = 1.0 / (1 + i % 13) - 0.3;
    }
    __typeof__(&stored) sweeps[] = {stored, added, only_summed, by_helper};
    printf("%a\n", sweeps[k](N, col, x, b));
    for (int i = 0; i < N; i++)
      printf("%a\n", x[i]);
  }
}
