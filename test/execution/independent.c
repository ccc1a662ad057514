// Loops whose iterations are independent as long as their arrays are apart.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --check-prefix
//
// RUN: %compare apart | %{says}=APART
// APART: add: calls=1 scheduled=1 inspections=0
// APART: backwards: calls=1 scheduled=1 inspections=0
// APART: difference: calls=1 scheduled=1 inspections=0
// APART: halves: calls=1 scheduled=1 inspections=0
// APART: last_value: calls=1 scheduled=1 inspections=0
//
// An element that is read just before it is overwritten links no iterations.
// RUN: %compare in-place | %{says}=PLACE
// PLACE: add: calls=2 scheduled=2 inspections=0
//
// RUN: %compare overlapping | %{says}=OVERLAP
// OVERLAP: add: calls=1 scheduled=0 {{.*}} serial="an array that the loop writes may overlap another"
// OVERLAP: difference: calls=1 scheduled=0 {{.*}} serial="an array that the loop writes may overlap another"
// OVERLAP: halves: calls=1 scheduled=0 {{.*}} serial="an array that the loop writes may overlap another"
//
// The second call runs off the end of the unsigned numbers and on from zero.
// RUN: %compare wrapping | %{says}=WRAP
// WRAP: offset: calls=2 scheduled=1 {{.*}} serial="a subscript wraps around, or may run into the next row"

#include "../Inputs/harness.h"

enum { Length = 3001, Size = 2 * Length };

KERNEL void add(int n, const double *x, const double *y, double *z) {
  for (int i = 0; i < n; i++)
    z[i] = x[i] + 3 * y[i];
}

KERNEL void backwards(int n, const double *x, double *y) {
  for (int i = n - 1; i >= 0; i -= 2)
    y[i] -= x[i] / 3;
}

KERNEL void difference(int n, const double *x, double *y) {
  for (int i = 1; i < n - 1; i++)
    y[i] = x[i - 1] - x[i + 1];
}

KERNEL void halves(int n, int distance, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += x[i + distance];
}

KERNEL double last_value(int n, const double *x, double *y) {
  double t = -1;
  for (int i = 0; i < n; i++) {
    t = x[i] / y[i];
    y[i] = t * t;
  }
  return t;
}

KERNEL void offset(unsigned n, unsigned first, const float *x, float *y) {
  for (unsigned i = 0; i < n; i++)
    y[first + i] += x[i];
}

int main(int argc, char **argv) {
  double *x = numbers(Size), *y = numbers(Size + 1) + 1, *z = numbers(Size);
  if (CASE("apart")) {
    add(Length, x, y, z);
    backwards(Length, x, y);
    difference(Length, x, y);
    halves(Length, Length, x);
    printf("%a\n", last_value(Length, x, y));
  } else if (CASE("in-place")) {
    add(Length, x, y, x);
    add(Length, x, x, x);
  } else if (CASE("overlapping")) {
    add(Length, x, y, x + 1);
    difference(Length, x, x);
    halves(Length, Length - 1, x);
  } else {
    CONVERT(float, terms, x, Length);
    float *ring = twoEnds(sizeof(float) << 32);
    offset(Length, 7, terms, ring);
    offset(Length, -100u, terms, ring);
    SHOW(ring, Length + 7);
    SHOW(ring + -100u, 100);
  }
  SHOW(x, Size);
  SHOW(y, Size);
  SHOW(z, Size);
}
