// Counters that start or end at the ends of their type, or cross most of it. None
// of them overflows, but its distance from its start may.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#include "../Inputs/harness.h"

#include <limits.h>

enum { N = 4096, Side = 64 };

// CHECK-DAG: dense: calls=2 scheduled=2
KERNEL void dense(int n, long first, long step, double *y) {
  long k = first;
  for (int i = 0; i < n; i++, k += step)
    y[i] += k > first ? 1.5 : 2;
}

// CHECK-DAG: scatter: calls=2 scheduled=2
KERNEL void scatter(long n, long first, long step, const int *to, double *y) {
  long k = first;
  for (long i = 0; i < n; i++, k += step)
    y[to[i]] = y[to[i]] / 3 + (k < first ? 1.5 : 2);
}

// CHECK-DAG: constant: calls=1 scheduled=1
KERNEL void constant(int n, long first, double *y) {
  long k = first;
  for (int i = 0; i < n; i++, k += 3L << 50)
    y[i] += k >= first ? 1.5 : 2;
}

// CHECK-DAG: narrow: calls=2 scheduled=2
KERNEL void narrow(int n, int first, int step, const int *to, double *y) {
  int k = first;
  for (int i = 0; i < n; i++, k += step)
    y[to[i]] = y[to[i]] / 3 + (k > first ? k : 2);
}

// CHECK-DAG: nest: calls=1 scheduled=1
KERNEL void nest(int n, long first, long step, double (*y)[Side]) {
  long row = first;
  for (int i = 1; i < n; i++, row += step) {
    long k = first;
    for (int j = 1; j < n; j++, k += step)
      y[i][j] = (y[i - 1][j] + y[i][j - 1]) / 3 + (k > first) + 2 * (row > first);
  }
}

// CHECK-DAG: bounded: calls=1 scheduled=1
KERNEL void bounded(long first, long last, double *y) {
  for (long k = first; k < last; k += 3L << 50)
    *y++ += k > first ? 1.5 : 2;
}

// CHECK-DAG: edge: calls=2 scheduled=2
KERNEL void edge(long first, long last, const int *to, double *y) {
  for (long k = first; k < last; k++)
    y[to[k - first]] = y[to[k - first]] / 3 + (double)(k % 7);
}

// CHECK-DAG: rising: calls=1 scheduled=1
KERNEL void rising(int n, unsigned long first, unsigned long step, double *y) {
  unsigned long k = first;
  for (int i = 0; i < n; i++, k += step)
    y[i] += (k > first) + 2 * ((long)k > (long)first);
}

int main(void) {
  const long Far = 3L << 50;
  double *y = numbers(N);
  int *to = keys(N, N);
  RUN(dense(N, LONG_MIN, Far, y), y, N);
  RUN(dense(N, LONG_MAX, -Far, y), y, N);
  RUN(scatter(N, LONG_MIN, Far, to, y), y, N);
  RUN(scatter(N, LONG_MAX, -Far, to, y), y, N);
  RUN(constant(N, LONG_MIN, y), y, N);
  RUN(narrow(N, INT_MIN, 3 << 18, to, y), y, N);
  RUN(narrow(N, INT_MAX, -(3 << 18), to, y), y, N);
  RUN(nest(Side, LONG_MIN, Far * Side, (double (*)[Side])y), y, N);
  RUN(bounded(LONG_MIN, LONG_MAX / 2, y), y, N);
  RUN(edge(LONG_MIN, LONG_MIN + N, to, y), y, N);
  RUN(edge(LONG_MAX - N, LONG_MAX, to, y), y, N);
  RUN(rising(N, 5, 3 * Far, y), y, N);
}
