// These loops are linear, and their inspection would take hours: it runs the
// search to the end of the array, and takes the branch that is never taken.
//
// RUN: %build-both
// RUN: %measure auto 256 search rescale | FileCheck %s
// CHECK: search: an inspection takes far longer than the loop
// CHECK: rescale: an inspection takes far longer than the loop

#include "../Inputs/harness.h"

enum { N = 400000 };

KERNEL void search(long n, const int *home, const double *b, double *x) {
  for (long i = 0; i < n; i++) {
    double s = 0;
    for (long j = home[i]; j < n; j++)
      if ((s += x[j]) > b[i])
        break;
    x[home[i]] = 1 + s / 8;
  }
}

KERNEL void rescale(long n, const int *home, const double *b, double *x) {
  for (long i = 0; i < n; i++) {
    x[i] = x[home[i]] / 2 + b[i];
    if (b[i] > 1e9)
      for (long j = 0; j < n; j++)
        x[i] += b[home[j]];
  }
}

__attribute__((optnone)) int main(int argc, char **argv) {
  double *b = numbers(N), *x = numbers(N);
  int *home = NEW(int, N);
  for (int i = 0; i < N; i++)
    home[i] = i;
  for (int call = 0; call < 1200; call++)
    (CASE("search") ? search : rescale)(N, home, b, x);
  SHOW(x, N);
}
