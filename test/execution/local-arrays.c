// Each thread has its own copy of an array that is declared in the loop, and the
// runtime sees no access to it.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s --implicit-check-not=overrun_
// CHECK-DAG: local_history: calls=1 scheduled=1
// CHECK-DAG: read_after_loop: calls=1 scheduled=1
// CHECK-DAG: rewritten_by_copy: calls=1 scheduled=1
// CHECK-DAG: rewritten_by_pointer: calls=1 scheduled=1

#include "../Inputs/harness.h"

enum { N = 3000, Long = 100 };

// A thread cannot find what prev held by loading its own t again.
KERNEL void local_history(int n, int m, const int *a, int *out) {
  int prev = 5;
  for (int i = 0; i < n; i++) {
    int t[8], k = 0;
    do
      t[k] = a[i + k] * 3 + k;
    while (++k < m);
    out[i] = prev * 7 + t[1];
    prev = t[0];
  }
}

KERNEL void read_after_loop(long n, const double *b, double *x, double *last) {
  for (long i = 0;;) {
    double t[2];
    memcpy(t, b + i, sizeof t);
    t[i & 1] *= 2;
    x[i] = t[0];
    if (++i == n) {
      *last = t[1];
      break;
    }
  }
}

// In these two, an element is loaded twice and changes in between.
KERNEL void rewritten_by_copy(int n, int m, const int *a, const int *spare,
                              const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    int t[8];
    memcpy(t, a + 8L * i, m * sizeof(int));
    double quotient = b[i] / (t[2] + 1);
    if (quotient > 0.3)
      memcpy(t, spare, m * sizeof(int));
    x[i] = quotient + (t[2] ^ i);
  }
}

KERNEL void rewritten_by_pointer(int n, int m, const int *a, int *out) {
  for (int i = 0; i < n; i++) {
    int t[Long], *p = t;
    for (int j = 0; j < m; j++)
      *p++ = a[i * m + j] * 3;
    int k = i & 15, before = t[k];
    out[2 * i] = before;
    if (before & 1) {
      p = t;
      for (int j = 0; j < m; j++)
        *p++ += 1;
    }
    out[2 * i + 1] = t[k];
  }
}

// In these two, the rows past the exit do not fit, so no thread may run them.
KERNEL void overrun_by_copy(int n, const int *start, const int *col,
                            const double *b, double *x) {
  for (int i = 0; i < n && x[i] >= 0; i++) {
    double t[4] = {0};
    memcpy(t, b + col[i], (start[i + 1] - start[i]) * sizeof(double));
    x[i] += x[col[i]] * t[0] + t[1] / 3 + t[3];
  }
}

KERNEL void overrun_by_pointer(int n, const int *start, const int *col,
                               double *x) {
  for (int i = 0; i < n && x[i] >= 0; i++) {
    double t[4] = {0}, *p = t;
    for (int j = start[i]; j < start[i + 1]; j++)
      *p++ = x[col[j]] / 3;
    x[i] += t[0] + t[1] / 3 + t[3];
  }
}

__attribute__((optnone)) int main(void) {
  double *b = numbers(N + 1), *x = numbers(N + 1);
  int *a = keys(8 * N, 5), *out = NEW(int, N), *start = NEW(int, N + 1);
  RUN(local_history(N, 4, a, out), out, N);
  RUN(read_after_loop(N, b, x, x + N), x, N + 1);
  RUN(rewritten_by_copy(N, 4, a, keys(8, 1000), b, x), x, N);
  RUN(rewritten_by_pointer(100, 64, a, out), out, N);

  for (int i = 0; i < N; i++)
    start[i + 1] = start[i] + (i <= N / 2 ? 3 : Long);
  x[N / 2] = -1;
  overrun_by_copy(N, start, NEW(int, N), b, x);
  overrun_by_pointer(N, start, NEW(int, start[N]), x);
  SHOW(x, N);
}
