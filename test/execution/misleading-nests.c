// Loops that a slightly careless proof would take for something else. Each is
// compared with its serial build under every schedule.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
// CHECK-DAG: counted_then_changed: calls=1 scheduled=0
// CHECK-DAG: no_limit: calls=1 scheduled=0
// CHECK-DAG: summed_residual: calls=1 scheduled=1
// CHECK-DAG: handed_on: calls=1 scheduled=1
// CHECK-DAG: backward_solve: calls=1 scheduled=1
// CHECK-DAG: tridiagonal_rows: calls=1 scheduled=1
// CHECK-DAG: guarded_quotient: calls=1 scheduled=1

#include "../Inputs/harness.h"
#include <fenv.h>

// With part == key, the keys are not those that a count ahead would see.
KERNEL void counted_then_changed(int n, int *part, const int *key, const int *w,
                                 int *next, int *out) {
  for (int i = 0; i < n; i++) {
    part[i] = w[i] & 3;
    out[next[key[i]]++] = i;
  }
}

// The load before the inner loop is early, however many blocks that loop has.
#define CHOICE(k)                                                              \
  if (c[i * m + j] == k)                                                       \
    d[i * m + j] += k * v;                                                     \
  if (c[i * m + j] > 100 + k)                                                  \
    d[i * m + j] *= v;
#define CHOICES(k) CHOICE(k) CHOICE(k + 1) CHOICE(k + 2) CHOICE(k + 3)
KERNEL void long_body(long n, long m, double *a, const int *c, double *d) {
  for (long i = 1; i < n; i++) {
    double s = a[(i - 1) * m + m - 1];
    for (long j = 0; j < m; j++) {
      double v = a[i * m + j] = s * 0.5 + j;
      CHOICES(1) CHOICES(5) CHOICES(9)
    }
  }
}

// SIZE_MAX is no negative count, and the rows run into each other.
KERNEL void no_limit(size_t n, size_t pitch, size_t limit, const double *from,
                     double *to) {
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < limit; j++) {
      if (from[i * pitch + j] < 0)
        break;
      to[i * pitch + j] = to[i * pitch + j] * 0.5 + i;
    }
}

// k comes from the counter of the first inner loop, not that of the second.
KERNEL void from_sibling(long n, long m, long pitch, long width, double *p,
                         int *q, double *b) {
  for (long i = 0; i < n; i++) {
    long k, j = 0;
    do {
      if (j == i) {
        k = 2 * i;
        p[i] = p[i] * 3 + 1;
      } else {
        k = j * 2;
        q[i * m + j] += 2;
      }
    } while (++j < m);
    for (long t = 0; t < width; t++)
      b[i * pitch + k + t] += b[i * pitch + t] + i + 1;
  }
}

// The value handed on was loaded from a local array, and cannot be loaded again.
KERNEL void from_local(int n, int m, int shift, const double *first,
                       const double *a, double *out) {
  double previous = *first;
  for (int i = 0; i < n; i++) {
    double t[64];
    for (int k = 0; k < m; k++)
      t[k] = a[i * m + k] * 3 + k;
    double current = t[(i + shift) & 7];
    out[i] = current * current - previous * previous;
    previous = current;
  }
}

// The pragma lets the original add in another order than the source's.
KERNEL void regrouped(int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double s = 0;
#pragma clang loop vectorize(enable)
    for (int j = 0; j < n; j++)
      s += a[i * n + j] * x[j];
    y[i] = s;
  }
}

// No division by zero is made, so none may be flagged.
KERNEL void guarded_quotient(int n, const double *b, double *p) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < n; k++)
        s += b[k * n + j] > 0 ? 1 / b[k * n + j] : 2;
      p[i * n + j] = s;
    }
}

// The sum runs through every row, in order.
KERNEL double summed_residual(int n, double *u) {
  double sum = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      double *at = u + i * n + j;
      double change = (at[-1] + at[1] + at[-n] + at[n]) / 4 - *at;
      *at += change;
      sum += change * change;
    }
  return sum;
}

KERNEL void backward_solve(int n, const double *u, double *x) {
  for (int i = n - 1; i >= 0; i--) {
    for (int j = n - 1; j > i; j--)
      x[i] -= u[i * n + j] * x[j];
    x[i] /= u[i * n + i];
  }
}

// Each row reads back what it has just put into the work array c.
KERNEL void tridiagonal_rows(int n, double *u, double *c) {
  for (int i = 0; i < n; i++) {
    c[0] = 0.25;
    for (int j = 1; j < n; j++) {
      c[j] = 1 / (4 - c[j - 1]);
      u[i * n + j] = (u[i * n + j] - u[i * n + j - 1]) * c[j];
    }
    for (int j = n - 2; j >= 0; j--)
      u[i * n + j] -= c[j] * u[i * n + j + 1];
  }
}

// The tail must be handed k[i] as it was, and may not load it again.
KERNEL double handed_on(int n, int m, int *k, const double *a, double *d) {
  double s = 0;
  int previous = 0;
  for (int i = 0; i < n; i++) {
    int current = k[i] * 3 + 1;
    k[i] = -5;
    s += previous;
    for (int j = 0; j < m; j++) {
      double v = a[i * m + j];
      s += d[i * m + j] = v / (1.5 + v) / (2.5 + v) / (3.5 + v) / (4.5 + v);
    }
    previous = current;
  }
  return s;
}

enum { Side = 60, Area = Side * Side };

__attribute__((optnone, noinline)) int main(void) {
  int *key = NEW(int, Area), *out = NEW(int, 4 * Area);
  int next[] = {0, Area, 2 * Area, 3 * Area};
  RUN(counted_then_changed(Area, key, key, keys(Area, 50), next, out), out,
      4 * Area);
  PRINT(next);

  double *a = numbers(Area), *b = numbers(Area), *zeros = NEW(double, Area);
  RUN(long_body(Side, Side, a, NEW(int, Area), b), a, Area);
  for (int i = 19; i < Area; i += 20)
    a[i] = -1;
  RUN(no_limit(200, 8, SIZE_MAX, a, b), b, Area);
  RUN(from_sibling(Side, 21, 40, 8, a, NEW(int, Area), b), b, Area);
  RUN(from_local(Area / 8, 8, 3, zeros, a, b), b, Area);
  RUN(regrouped(Side, numbers(Area), a, b), b, Area);
  RUN(printf("%a\n", summed_residual(Side, a)), a, Area);
  RUN(backward_solve(Side, numbers(Area), b), b, Side);
  RUN(tridiagonal_rows(Side, a, b), a, Area);
  SHOW(b, Side);

  RUN(printf("%a\n", handed_on(Side, Side, keys(Side, 97), a, b)), b, Area);

  feclearexcept(FE_ALL_EXCEPT);
  RUN(guarded_quotient(Side, zeros, b), b, Area);
  printf("divided by zero: %d\n", fetestexcept(FE_DIVBYZERO) != 0);
}
