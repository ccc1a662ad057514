// Under link-time optimization, kernels get constants from another file. Short calls
// are inlined and computed from constant tables, which rounds otherwise than the
// processor does. Long calls of the same kernels still run in parallel.
//
// DEFINE: %{flags} =
// DEFINE: %{check} = \
// DEFINE:   %clang %{flags} -c -DKERNELS %s -o %t.plain.o && \
// DEFINE:   %clang %{flags} -fuse-ld=lld %s %t.plain.o -lm -o %t.serial && \
// DEFINE:   %clang %{flags} -g -fverify-intermediate-code -fpass-plugin=%plugin \
// DEFINE:     -c -DKERNELS %s -o %t.o && \
// DEFINE:   %clang %{flags} -fuse-ld=lld %spwave %s %t.o -lm -o %t.spwave && \
// DEFINE:   %compare | FileCheck %s
//
// REDEFINE: %{flags} = -O2 -flto=thin
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -flto=thin -march=native
// RUN: %{check}
// REDEFINE: %{flags} = -O3 -flto -march=native
// RUN: %{check}
//
// CHECK-COUNT-3: main: calls=1 scheduled=1

#include <math.h>

void update(int n, double a, const double *x, double *y);
void product(int n, const int *rowptr, const int *col, const double *val,
             const double *x, double *y);
void power(int n, double p, const double *x, double *y);
double with_power(int n, double p, double t, const int *from, double *x);

void count(int n, double *x);

struct settings {
  const double *factors;
  double exponent;
};
void scale(const struct settings *s, int n, const double *x, double *y);

#ifdef KERNELS
// Nothing here can round otherwise, but its results may be the caller's constants.
void count(int n, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = i;
}

// Its caller must still know that the settings are as it has left them.
void scale(const struct settings *s, int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = x[i] > 1.5 ? s->factors[i] * x[i] : 0;
}

void update(int n, double a, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

void product(int n, const int *rowptr, const int *col, const double *val,
             const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum += val[j] * x[col[j]];
    y[i] = sum;
  }
}

void power(int n, double p, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] = pow(x[i], p);
}

// Its loop is harmless, but decides whether the function is inlined.
double with_power(int n, double p, double t, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += x[from[i]];
  return pow(t, p);
}

#else
#include "../Inputs/harness.h"

enum { N = 20000 };

static const double table[] = {.1, .7, 1.3, 2.9, .37, .91, 1.77, .013, 5.3};
static const double vector[] = {.31, -.77, .59};
static const int starts[] = {0, 3, 6, 9}, columns[] = {0, 1, 2, 0, 1, 2, 0, 1, 2};

SETUP double *randoms(int count) {
  double *x = NEW(double, count);
  for (int i = 0; i < count; i++)
    x[i] = 1 + drand48();
  return x;
}

SETUP void nearly_cancel(double *y) {
  for (int i = 0; i < 9; i++)
    y[i] = 1e-3 * drand48() - .3 * table[i];
}

SETUP int *ascending(int count) {
  int *rowptr = NEW(int, count);
  for (int i = 0; i < count; i++)
    rowptr[i] = i;
  return rowptr;
}

int main(int argc, char **argv) {
  double few[9];
  nearly_cancel(few);
  RUN(update(7, .3, table, few), few, 9);
  RUN(product(3, starts, columns, table, vector, few), few, 9);

  int n = N * argc, *from = keys(n, n);
  double *x = randoms(n), *y = randoms(n);
  RUN(update(n, x[0], x, y), y, n);
  RUN(product(n, ascending(n + 1), from, x, x, y), y, n);
  RUN(power(n, 2, x, y), y, n);
  RUN(power(n, -1, x, y), y, n);
#pragma clang loop unroll(disable) vectorize(disable)
  for (int i = 0; i < n; i++)
    y[i] = with_power(argc, 2, x[i], columns, few) -
           with_power(argc, 1.5, x[i], columns, few);
  SHOW(y, n);

  double orders[3];
  count(3, orders);
  for (int i = 0; i < n; i++)
    y[i] = pow(x[i], orders[2]);
  SHOW(y, n);

  struct settings chosen = {x, 2};
  RUN(scale(&chosen, n, x, y), y, n);
  for (int i = 0; i < n; i++)
    y[i] = pow(y[i], chosen.exponent);
  SHOW(y, n);
}
#endif
