// Reductions give the serial loop's bits, whatever the number of parts.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
//
// CHECK: maxima 0 -0 nan
// CHECK: count_in_memory: calls=1 scheduled=1 inspections=0
// CHECK: max_norm: calls=1 scheduled=1 inspections=0
// CHECK: maximum: calls=3 scheduled=3 inspections=0
// CHECK: ordered_sum: calls=1 scheduled=1 inspections=0
// CHECK: sum_of_rows: calls=1 scheduled=1 inspections=0
// CHECK: wrapping_sum: calls=1 scheduled=1 inspections=0

#include "../Inputs/harness.h"
#include <math.h>

enum { Length = 3001 };

KERNEL unsigned wrapping_sum(int n, const unsigned *x) {
  unsigned sum = 5;
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  return sum;
}

KERNEL void count_in_memory(int n, const double *x, int *count) {
  for (int i = 0; i < n; i++)
    if (x[i] > 1)
      ++*count;
}

KERNEL double maximum(int n, double most, const double *x) {
  for (int i = 0; i < n; i++)
    if (x[i] > most)
      most = x[i];
  return most;
}

KERNEL double max_norm(int n, const double *x) {
  double most = 0;
  for (int i = 0; i < n; i++)
    most = fmax(most, fabs(x[i]));
  return most;
}

KERNEL double ordered_sum(int n, const double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += exp(x[i]) * x[i];
  return sum;
}

KERNEL double sum_of_rows(int n, int m, const double *a) {
  double total = 0;
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j];
    total += sum * sum;
  }
  return total;
}

/// Negative numbers, then the two zeros in turn, with a NaN at every third
/// place.
SETUP double *zeros(double first) {
  double *x = numbers(Length);
  for (int i = 0; i < Length; i++)
    x[i] = i % 3 == 0 ? NAN : i < 1000 ? -x[i] : i == 1000 ? first : -first;
  return x;
}

int main(void) {
  double *x = numbers(Length);
  unsigned *bits = NEW(unsigned, Length);
  memcpy(bits, x, Length * sizeof *bits);
  int count = 7;
  count_in_memory(Length, x, &count);
  printf("%d %u\n", count, wrapping_sum(Length, bits));
  printf("%a %a\n", ordered_sum(Length, x), sum_of_rows(50, 60, x));

  // The first of equal values wins, and a NaN wins only if it is the start.
  printf("maxima %g %g %g\n", maximum(Length, -9, zeros(0.0)),
         maximum(Length, -9, zeros(-0.0)), maximum(Length, NAN, x));
  printf("%a\n", max_norm(Length, zeros(0.0)));
}
