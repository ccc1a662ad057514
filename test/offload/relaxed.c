// Under -fno-signed-zeros the x86 back end would truncate -0.5 to -0 in place of
// the two conversions, which a GPU does not. One program gives one answer.
//
// RUN: %clang -O2 -march=native -fno-signed-zeros %spwave %offload %s -o %t
// RUN: env SPWAVE_SCHEDULE=serial %t | FileCheck %s
// RUN: env SPWAVE_SCHEDULE=p2p %t | FileCheck %s
// RUN: env %simulated-gpu SPWAVE_SCHEDULE=device SPWAVE_REPORT=%t.json %t | FileCheck %s
// RUN: grep '"device_calls": 1' %t.json
// CHECK: {{^}}0x0p+0

#include "../Inputs/harness.h"

KERNEL void whole(int Count, const double *X, double *Y) {
  for (int I = 0; I < Count; ++I)
    Y[I] = (int)X[I];
}

int main(void) {
  double *X = numbers(5000), *Y = numbers(5000);
  X[7] = -0.5;
  whole(5000, X, Y);
  printf("%a\n", Y[7]);
}
