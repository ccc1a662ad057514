// `previous` might be a[-1] kept in a register. To find out would be reported.
//
// RUN: %clang -O2 -fsanitize=address %spwave %s -o %t
// RUN: env SPWAVE_SCHEDULE=p2p %t | FileCheck %s
// CHECK: -4

#include <stdio.h>

__attribute__((noinline)) void differences(int n, const double *first,
                                           const double *a, double *out) {
  double previous = *first;
  for (int i = 0; i < n; i++) {
    double current = a[i];
    out[i] = current * current - previous * previous;
    previous = current;
  }
}

double first[4] = {2}, a[4000], out[4000];

int main(void) {
  differences(4000, first, a, out);
  printf("%g\n", out[0]);
}
