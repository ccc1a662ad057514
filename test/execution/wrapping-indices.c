// Unsigned indices may wrap around. Read as exact sums, they would lie far from
// the array, and so have no dependences.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --check-prefix
//
// RUN: %compare element | %{says}=ELEMENT
// ELEMENT: element: calls=2 scheduled=2 inspections=2 inspector=traced {{.*}} failed="indices neither wrap around
//
// Where a range starts is then unknown, and with it which arrays overlap.
// RUN: %compare range | %{says}=RANGE
// RANGE: range: calls=2 scheduled=1 {{.*}} serial="

#include "../Inputs/harness.h"

enum { Length = 200, Width = 3, Size = Length + Width };

KERNEL void element(int n, unsigned bias, const unsigned *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += x[from[i] + bias] / 3;
}

KERNEL void range(int n, int width, unsigned bias, const unsigned *from,
                  const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    const double *window = b + (from[i] + bias);
    double sum = 1;
    for (int k = 0; k < width; k++)
      sum += window[k];
    x[i] = sum / 16;
  }
}

/// Scattered indices, once `bias` has been added to them.
SETUP unsigned *less(unsigned bias) {
  CONVERT(unsigned, from, keys(Length, Length), Length);
  for (int i = 0; i < Length; i++)
    from[i] -= bias;
  return from;
}

SETUP void run(int ranges, unsigned bias) {
  double *x = numbers(Size);
  if (ranges)
    range(Length, Width, bias, less(bias), x, x);
  else
    element(Length, bias, less(bias), x);
  SHOW(x, Size);
}

int main(int argc, char **argv) {
  run(CASE("range"), 0);
  run(CASE("range"), 1u << 31);
}
