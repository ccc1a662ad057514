// The linker inlines a kernel into a caller for a newer processor, which fuses its
// products. The executor does not, so that call must run the original loop.
//
// REQUIRES: fma
//
// DEFINE: %{lto} =
// DEFINE: %{check} = \
// DEFINE:   %clang -O2 %{lto} -c -DKERNEL_FILE %s -o %t.plain.o && \
// DEFINE:   %clang -O2 %{lto} -fuse-ld=lld %s %t.plain.o -o %t.serial && \
// DEFINE:   %clang -O2 %{lto} -fpass-plugin=%plugin -c -DKERNEL_FILE %s -o %t.o && \
// DEFINE:   %clang -O2 %{lto} -fuse-ld=lld %spwave %s %t.o -o %t.spwave && \
// DEFINE:   %compare | FileCheck %s
//
// REDEFINE: %{lto} = -flto
// RUN: %{check}
// REDEFINE: %{lto} = -flto=thin
// RUN: %{check}
//
// CHECK: inexact 0
// CHECK: update: calls=3 scheduled=2 {{.*}} serial="the linker has inlined the loop

void update(long n, double a, const double *x, double *y);

#ifdef KERNEL_FILE
void update(long n, double a, const double *x, double *y) {
  for (long i = 0; i < n; i++)
    y[i] += a * x[i];
}

#else
#include "../Inputs/harness.h"
#include <xmmintrin.h>

enum { N = 20000 };

KERNEL void older(long n, double a, const double *x, double *y) {
  update(n, a, x, y);
}

KERNEL __attribute__((target("fma"))) void newer(long n, double a,
                                                 const double *x, double *y) {
  update(n, a, x, y);
}

__attribute__((optnone)) int main(int argc, char **argv) {
  double *x = numbers(N), *y = numbers(N), *zeros = NEW(double, N);
  // Finding out must not leave a flag behind.
  _MM_SET_EXCEPTION_STATE(0);
  older(N * argc, argc, x, zeros);
  printf("inexact %d\n", _MM_GET_EXCEPTION_STATE() & _MM_EXCEPT_INEXACT);
  RUN(older(N * argc, 0.37 * argc, x, y), y, N);
  RUN(newer(N * argc, 0.37 * argc, x, y), y, N);
}
#endif
