// The executor may run iterations that come after a computed exit. There the
// program need not be free of undefined behaviour, and its loops need not end.
//
// RUN: %build-both
// RUN: %compare valid | FileCheck %s
// RUN: %compare garbage | FileCheck %s --check-prefix=PAST
// CHECK-DAG: endless: calls=1 scheduled=1
// CHECK-DAG: zero_divisor: calls=1 scheduled=1
// CHECK-DAG: negative_index: calls=1 scheduled=1
// CHECK-DAG: wrapping_index: calls=1 scheduled=1
// CHECK-DAG: odd_index: calls=1 scheduled=1
// CHECK-DAG: misaligned: calls=1 scheduled=1
// PAST: endless: calls=1 scheduled=0 {{.*}}too large
// PAST: misaligned: calls=1 scheduled=0 {{.*}}undone
// PAST: negative_index: calls=1 scheduled=0 {{.*}}wraps around
// PAST: odd_index: calls=1 scheduled=0 {{.*}}undone
// PAST: wrapping_index: calls=1 scheduled=0 {{.*}}wraps around
// PAST: zero_divisor: calls=1 scheduled=0 {{.*}}undone

#include "../Inputs/harness.h"
#include <limits.h>

enum { N = 4000, Stop = 1000 };
typedef double Pair __attribute__((vector_size(16)));

// Each row needs the one before, up to Stop. The rest need nothing, and so
// come first.
#define SWEEP(Name, Type, ...)                                                 \
  KERNEL int Name(int n, const int *prev, const Type *arg, const double *y,    \
                  double *x) {                                                 \
    (void)y;                                                                   \
    for (int i = 0; i < n; i++) {                                              \
      double s = x[i] + 0.5 * x[prev[i]];                                      \
      if (s > 1e6)                                                             \
        return i;                                                              \
      Type a = arg[i];                                                         \
      __VA_ARGS__;                                                             \
      x[i] = s;                                                                \
    }                                                                          \
    return n;                                                                  \
  }

SWEEP(endless, long, for (long k = 0; k < a; k++) s = 0.5 * (s + 2 / s))
SWEEP(zero_divisor, int, int b = arg[i | 1]; if (a < 1 || b < 1) continue;
      s += 100 / (a * b))
SWEEP(negative_index, int, if (a < 0) __builtin_unreachable();
      for (int k = 0; k < n / 1000; k++) s += y[(long)a + k])
SWEEP(wrapping_index, int, int c = a * 4;
      for (int k = 0; k < n / 1000; k++) s += y[(long)c + k])
SWEEP(odd_index, int, if (a & 1) __builtin_unreachable();
      for (long k = 0; k < n / 1000; k++) x[N + 8 * i + (a + 1L) + k] = s)
SWEEP(misaligned, int, Pair p = *(const Pair *)(y + a) * s; s = p[0] / p[1])

__attribute__((optnone)) int main(int argc, char **argv) {
  int *prev = NEW(int, N);
  for (int i = 0; i < N; i++)
    prev[i] = i && i <= Stop ? i - 1 : i;
  double *y = numbers(N);
#define TRY(Name, Type, Valid, Garbage)                                        \
  {                                                                            \
    double *x = numbers(10 * N);                                               \
    Type *arg = NEW(Type, N);                                                  \
    for (int i = 0; i < N; i++)                                                \
      arg[i] = CASE("garbage") && i > Stop ? Garbage : Valid;                  \
    if (CASE("garbage"))                                                       \
      x[Stop] = 1e7;                                                           \
    RUN(printf("%d\n", Name(N, prev, arg, y + 8, x)), x, 10 * N);              \
  }
  TRY(endless, long, 3, LONG_MAX)
  TRY(zero_divisor, int, 1, 1 << 16)
  TRY(negative_index, int, 5, -2)
  TRY(wrapping_index, int, 5, (1 << 30) + 1)
  TRY(odd_index, int, 2, 1)
  TRY(misaligned, int, 2, 1)
}
