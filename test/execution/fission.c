// Threads do the costly part of a loop, and one of them replays its recurrence.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --check-prefix
//
// RUN: %compare apart | %{says}=APART
// APART: deposit: calls=1 scheduled=1 inspections=0
// APART: filter: calls=1 scheduled=1 inspections=0
// APART: last_writer: calls=1 scheduled=1 inspections=0
// APART: restricted: calls=1 scheduled=1 inspections=0
// APART: running_sum: calls=1 scheduled=1 inspections=0
//
// The costly part may not read what the recurrence writes.
// RUN: %compare overlapping | %{says}=OVERLAP
// OVERLAP: filter: calls=1 scheduled=0 {{.*}} serial="an array that the loop writes may overlap another"
// OVERLAP: last_writer: calls=1 scheduled=0 {{.*}} serial="an array that the loop writes may overlap another"

#include "../Inputs/harness.h"
#include <math.h>

enum { Length = 3001, Slots = 17 };

KERNEL void filter(int n, const double *x, double *y) {
  for (int i = 2; i < n; i++)
    y[i] = y[i - 2] / 2 + exp(-x[i]);
}

KERNEL double running_sum(int n, const double *x, double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    y[i] = sum += exp(-x[i]);
  return sum;
}

KERNEL void last_writer(int n, const int *slot, const double *x, double *y,
                        double *w) {
  for (int i = 0; i < n; i++) {
    y[i] = exp(-x[i]) * sin(x[i]) * cos(x[i] / 3);
    w[slot[i]] = y[i];
  }
}

KERNEL void deposit(int n, const int *slot, const double *x, double *w) {
  for (int i = 0; i < n; i++)
    w[slot[i]] += exp(-x[i]) * sin(x[i]) * cos(x[i] / 3) * log(x[i]);
}

// Each call's arguments are apart, but one call reads what the last has written.
static void decay(double *restrict out, const double *restrict in) {
  *out += *in / 2;
}

KERNEL void restricted(int n, const double *x, double *y, double *z) {
  for (int i = 1; i < n; i++) {
    z[i] = exp(x[i]) * sin(x[i]) + cos(x[i] * 3) + log(x[i]) + atan(x[i]);
    decay(&y[i], &y[i - 1]);
  }
}

int main(int argc, char **argv) {
  double *x = numbers(Length + 1), *y = numbers(Length), *w = numbers(Slots);
  int *slot = keys(Length, Slots);
  if (CASE("apart")) {
    RUN(filter(Length, x, y), y, Length);
    RUN(printf("%a\n", running_sum(Length, x, y)), y, Length);
    RUN(last_writer(Length, slot, x, y, w), w, Slots);
    RUN(restricted(Length, x, y, NEW(double, Length)), y, Length);
    deposit(Length, slot, x, w);
  } else {
    filter(Length, x, x + 1);
    last_writer(Length, slot, x, y, x + Length / 2);
  }
  SHOW(x, Length + 1);
  SHOW(y, Length);
  SHOW(w, Slots);
}
