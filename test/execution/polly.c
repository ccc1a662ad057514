// Polly may work on the same file, after the plugin.
//
// RUN: %clang -O2 -Wall -Wextra -Werror %s -o %t.serial
// RUN: %clang -O2 -g -fverify-intermediate-code %spwave -mllvm -polly \
// RUN:   -mllvm -polly-process-unprofitable %s -o %t.spwave
// RUN: %compare | FileCheck %s
//
// CHECK: matmul: calls=1 scheduled=1
// CHECK: relax: calls=1 scheduled=1

#include "../Inputs/harness.h"

enum { Side = 67, Size = Side * Side };

KERNEL void relax(long n, double u[][Side]) {
  for (long i = 1; i < n; i++)
    for (long j = 1; j < n; j++)
      u[i][j] += (u[i - 1][j] - u[i][j - 1]) / 3;
}

KERNEL void matmul(long n, double a[restrict][Side], double c[restrict][Side]) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < n; k++)
      for (long j = 0; j < n; j++)
        c[i][j] += a[i][k] * a[k][j];
}

int main(void) {
  double *a = numbers(Size), *c = numbers(Size);
  RUN(relax(Side, (void *)a), a, Size);
  RUN(matmul(Side, (void *)a, (void *)c), c, Size);
}
