// The linker inlines a kernel into a caller for a newer processor, which fuses its
// products. That copy of the loop has an executor of its own.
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
// CHECK: newer: calls=1 scheduled=1
// CHECK: older: calls=1 scheduled=1

void update(long n, double a, const double *x, double *y);

#ifdef KERNEL_FILE
void update(long n, double a, const double *x, double *y) {
  for (long i = 0; i < n; i++)
    y[i] += a * x[i];
}

#else
#include "../Inputs/harness.h"

enum { N = 20000 };

KERNEL void older(long n, double a, const double *x, double *y) {
  update(n, a, x, y);
}

KERNEL __attribute__((target("fma"))) void newer(long n, double a,
                                                 const double *x, double *y) {
  update(n, a, x, y);
}

__attribute__((optnone)) int main(int argc, char **argv) {
  double *x = numbers(N), *y = numbers(N);
  RUN(older(N * argc, 0.37 * argc, x, y), y, N);
  RUN(newer(N * argc, 0.37 * argc, x, y), y, N);
}
#endif
