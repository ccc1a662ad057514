// An unsigned subscript wraps around in the middle of the loop. The arrays overlap
// on one side of that point, and would not if the subscript ran straight on.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
// CHECK: offset: calls=3 scheduled=1 {{.*}} serial="a subscript wraps around

#include "../Inputs/harness.h"

KERNEL void offset(unsigned n, unsigned first, const float *x, float *y) {
  for (unsigned i = 0; i < n; i++)
    y[first + i] += x[i] / 3 + 1;
}

int main(void) {
  enum { Half = 100, Length = 2 * Half };
  float *memory = twoEnds((sizeof(float) << 32) + (1 << 16));
  float *ring = memory + Length, *top = ring + (0u - Half);
  RUN(offset(Length, 0, top, ring), ring, Length);
  // For half of each call, x[i] is what the iteration before has written.
  RUN(offset(Length, 0u - Half, top - 1, ring), top, Half);
  RUN(offset(Length, 0u - Half, ring - Half - 1, ring), ring, Half);
}
