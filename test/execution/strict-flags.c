// A strict operation raises its flags in every iteration, even if it waits for a
// recurrence and only its last result is used.
//
// RUN: %clang -O2 -ffp-exception-behavior=strict %s -lm -o %t.serial
// RUN: %clang -O2 -ffp-exception-behavior=strict %spwave %s -lm -o %t.spwave
// RUN: %compare | FileCheck %s
// CHECK: division by zero 1
// CHECK: reciprocal: calls=1 scheduled=1

#include "../Inputs/harness.h"
#include <fenv.h>
#include <math.h>

enum { N = 3000 };

KERNEL double reciprocal(int n, const double *b) {
  double sum = 0, result = 0;
  for (int i = 0; i < n; i++) {
    sum += b[i] * exp(exp(b[i])) / (b[i] + 2) / (b[i] + 3);
    result = 1 / sum;
  }
  return result;
}

int main(void) {
  double *b = numbers(N);
  b[0] = 0;
  feclearexcept(FE_ALL_EXCEPT);
  double result = reciprocal(N, b);
  printf("division by zero %d, %a\n", !!fetestexcept(FE_DIVBYZERO), result);
}
