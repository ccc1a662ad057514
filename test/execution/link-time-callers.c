// The rounding of a caller in another file depends on what the linker inlines and
// finds constant. A transformed loop changes none of that.
//
// DEFINE: %{lto} =
// DEFINE: %{check} = \
// DEFINE:   %clang -O2 %{lto} -c -DKERNELS %s -o %t.plain.o && \
// DEFINE:   %clang -O2 %{lto} -fuse-ld=lld %s %t.plain.o -lm -o %t.serial && \
// DEFINE:   %clang -O2 %{lto} %spwave -c -DKERNELS %s -o %t.o && \
// DEFINE:   %clang -O2 %{lto} -fuse-ld=lld %spwave %s %t.o -lm -o %t.spwave && \
// DEFINE:   %compare | FileCheck %s
//
// REDEFINE: %{lto} = -flto
// RUN: %{check}
// REDEFINE: %{lto} = -flto=thin
// RUN: %{check}
//
// CHECK: scheduled={{[1-9]}}

struct vector {
  int n;
  double *v;
};

void update(double a, const struct vector *x, struct vector *y);
void product(int n, int m, const double *a, const double *x, double *y);
double advance(int n, double *x, const double *y, double dt);

#ifdef KERNELS
void update(double a, const struct vector *x, struct vector *y) {
  for (int i = 0; i < y->n; i++)
    y->v[i] += a * x->v[i];
}

void product(int n, int m, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j] * x[j];
    y[i] = sum;
  }
}

double advance(int n, double *x, const double *y, double dt) {
  for (int i = 0; i < n; i++)
    x[i] += y[i];
  for (int i = 0; i < n; i++)
    x[i] *= dt;
  return dt / 2;
}
#else
#include "../Inputs/harness.h"
#include <math.h>

int order = 1;
double weights[] = {0.1, 0.7, 2};

SETUP double *randoms(int count) {
  double *x = NEW(double, count);
  for (int i = 0; i < count; i++)
    x[i] = 1 + drand48();
  return x;
}

int main(int argc, char **argv) {
  int n = 20000 * argc;
  struct vector x = {n, randoms(n)}, y = {n, randoms(n)};
  double *powers = NEW(double, n);

  // The store reaches the power, past a loop that cannot change an integer.
  order = 2;
  update(0.3, &x, &y);
  double exponent = order;
  for (int i = 0; i < n; i++)
    powers[i] = pow(y.v[i], exponent);
  SHOW(powers, n);

  // Nothing writes the weights, though their address goes to a loop.
  product(n, 3, randoms(3 * n), weights, y.v);
  for (int i = 0; i < n; i++)
    powers[i] = pow(y.v[i], weights[2]);
  SHOW(powers, n);

  // The function is just small enough to be inlined.
  double first = advance(n, x.v, y.v, 0.2), second = advance(n, y.v, x.v, 0.4);
  printf("%a %a\n", first * 0.7 - 0.07, second * 0.7 - 0.14);
}
#endif
