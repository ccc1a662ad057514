// A long call has a constant count and a constant table from another file. The
// linker computes what its vectors leave over, and rounds those products.
//
// REQUIRES: fma
//
// DEFINE: %{flags} =
// DEFINE: %{check} = \
// DEFINE:   %clang %{flags} -c -DKERNEL_FILE %s -o %t.plain.o && \
// DEFINE:   %clang %{flags} -fuse-ld=lld %s %t.plain.o -o %t.serial && \
// DEFINE:   %clang %{flags} -fpass-plugin=%plugin -c -DKERNEL_FILE %s -o %t.o && \
// DEFINE:   %clang %{flags} -fuse-ld=lld %spwave %s %t.o -o %t.spwave && \
// DEFINE:   %compare | FileCheck %s --implicit-check-not=calls=
//
// REDEFINE: %{flags} = -O2 -mfma -flto
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -mfma -flto=thin
// RUN: %{check}
//
// CHECK: from_memory: calls=1 scheduled=1

#define UPDATE(name) void name(int n, double a, const double *x, double *y)
UPDATE(from_table);
UPDATE(from_memory);

#ifdef KERNEL_FILE
UPDATE(from_table) {
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

UPDATE(from_memory) {
  for (int i = 0; i < n; i++)
    y[i] -= a * x[i];
}

#else
#include "../Inputs/harness.h"

enum { N = 5003 };
static const double table[N] = {[0 ... N - 2] = 0.7, 1.3};

SETUP double *nearly_cancelling(void) {
  double *y = NEW(double, N);
  for (int i = 0; i < N; i++)
    y[i] = 1e-5 * noise(i) - 0.37 * table[i];
  return y;
}

int main(void) {
  double *y = nearly_cancelling();
  RUN(from_table(N, 0.37, table, y), y, N);
  RUN(from_memory(N, 0.37, numbers(N), y), y, N);
}
#endif
