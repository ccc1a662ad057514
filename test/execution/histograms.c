// Histograms are counted in private copies, unless the run-time checks fail.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --check-prefix
//
// RUN: %compare apart | %{says}=APART
// APART: count_keys: calls=1 scheduled=1 inspections=0
// APART: count_values: calls=1 scheduled=1 inspections=0
// APART: degrees: calls=1 scheduled=1 inspections=0
// APART: masks: calls=1 scheduled=1 inspections=0
//
// RUN: %compare keys | %{says}=REFUSED
// RUN: %compare spread | %{says}=REFUSED
// REFUSED: count_keys: calls=1 scheduled=0 {{.*}} serial="the counts or cursors are spread too widely for private copies, or overlap another array

#include "../Inputs/harness.h"

enum { Length = 3001, Bins = 101 };

KERNEL void count_keys(int n, const int *key, int *count) {
  for (int i = 0; i < n; i++)
    count[key[i]]++;
}

KERNEL void count_values(int n, const double *x, long *count) {
  for (int i = 0; i < n; i++)
    count[(int)(x[i] * 50)]++;
}

KERNEL void degrees(int n, const int *from, const int *to,
                    unsigned char *count) {
  for (int e = 0; e < n; e++) {
    count[from[e]] += 9;
    count[to[e]] += 5;
  }
}

KERNEL void masks(int n, const int *key, unsigned *mask) {
  for (int i = 0; i < n; i++)
    mask[key[i]] |= 1u << i / 100;
}

int main(int argc, char **argv) {
  int *key = keys(Length + 1, Bins), *count = keys(Bins + 1, 7);
  if (CASE("apart")) {
    long *values = NEW(long, Bins);
    unsigned char *bytes = NEW(unsigned char, Bins);
    unsigned *mask = NEW(unsigned, Bins);
    RUN(count_values(Length, numbers(Length), values), values, Bins);
    RUN(degrees(Length, key, key + 1, bytes), bytes, Bins);
    RUN(masks(Length, key, mask), mask, Bins);
    // A key may be negative.
    key[Length / 2] = -1;
    count_keys(Length, key, count + 1);
  } else if (CASE("keys")) {
    // Counting changes keys that are yet to be read.
    count_keys(Length, key, key + Length / 2);
  } else {
    enum { Far = (1 << 29) - 1 };
    count = twoEnds((Far + 1L) * sizeof *count);
    key[Length / 2] = key[Length / 2 + 1] = Far;
    count_keys(Length, key, count);
    printf("far %d\n", count[Far]);
  }
  SHOW(key, Length);
  SHOW(count, Bins + 1);
}
