// The original loop calls its helpers, and the executor inlines them. It must not
// make anything of the constants that it then sees.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
// RUN: %clang -O3 -march=native -fno-math-errno %s -lm -o %t.serial
// RUN: %clang -O3 -march=native -fno-math-errno %spwave %s -lm -o %t.spwave
// RUN: %compare | FileCheck %s
// RUN: %clang -O2 -march=native -ffp-contract=fast %s -lm -o %t.serial
// RUN: %clang -O2 -march=native -ffp-contract=fast %spwave %s -lm -o %t.spwave
// RUN: %compare

#include "../Inputs/harness.h"
#include <fenv.h>
#include <math.h>

enum { N = 20000 };

KERNEL double power(double x, double p) { return pow(x, p); }
KERNEL long double long_power(long double x, long double p) { return powl(x, p); }
KERNEL float damp(float x, float t) { return x * tanhf(t) / log10f(t + 2); }
KERNEL double larger(double a, double b) { return fmax(a, b); }
KERNEL double exponent(int model) { return model ? 2 : -1; }
KERNEL double twice(double (*f)(double, double), double x, double p) {
  return f(x, p) - f(x + 1, p);
}

KERNEL double once(double (*f)(double, double), double x, double p) {
  return f(x, p);
}
KERNEL double whole_power(double x, int k) { return __builtin_powi(x, k); }
KERNEL double third(double a, double b, double x) { return x * (a / b); }

#define LOOP(name, value)                                                      \
  KERNEL void name(int n, const double *x, double *y) {                        \
    for (int i = 0; i < n; i++)                                                \
      y[i] = value;                                                            \
  }

// CHECK: a_square: calls=1 scheduled=1
LOOP(a_square, power(x[i], 2) + power(10, x[i]) * power(x[i], -1))
// CHECK: b_long: calls=1 scheduled=1
LOOP(b_long, long_power(x[i], 2) - long_power(x[i], 0.5) - x[i] * x[i])
// CHECK: c_folded: calls=1 scheduled=1
LOOP(c_folded, damp(x[i], 0.3f) + damp(x[i], 0.7f) + damp(x[i], 0.11f))
// CHECK: d_zero: calls=1 scheduled=1
LOOP(d_zero, larger(x[i] * -0.0, 0))
// CHECK: e_returned: calls=1 scheduled=1
LOOP(e_returned, pow(x[i], exponent(1)) + exponent(x[i] > 1.5))
// CHECK: f_pointer: calls=1 scheduled=1
LOOP(f_pointer, twice(power, x[i], 2) + x[i])
// CHECK: g_library: calls=1 scheduled=1
LOOP(g_library, once(fmax, x[i] * 0.0, -0.0) * once(fmin, x[i], 1))
// CHECK: h_powers: calls=1 scheduled=1
LOOP(h_powers, whole_power(x[i], 3) + whole_power(x[i], 5))
// CHECK: i_upward: calls=1 scheduled=1
LOOP(i_upward, third(1, 3, x[i]) + third(2, 7, x[i]))

__attribute__((optnone)) int main(void) {
  double *x = NEW(double, N), *y = NEW(double, N);
  for (int i = 0; i < N; i++)
    x[i] = 1 + drand48();
  RUN(a_square(N, x, y), y, N);
  RUN(b_long(N, x, y), y, N);
  RUN(c_folded(N, x, y), y, N);
  RUN(d_zero(N, x, y), y, N);
  RUN(e_returned(N, x, y), y, N);
  RUN(f_pointer(N, x, y), y, N);
  RUN(g_library(N, x, y), y, N);
  RUN(h_powers(N, x, y), y, N);
  fesetround(FE_UPWARD);
  RUN(i_upward(N, x, y), y, N);
}
