// Extra memory follows the work: an ordered sum keeps a few of its terms at a time,
// and an undo log or a private array covers only the pages that are used.
//
// RUN: %build-both
// RUN: %measure p2p 24 pairs table | FileCheck %s
// CHECK: pairs: scheduled
// CHECK: table: scheduled
//
// RUN: %if page-tracking %{ %measure p2p 24 marker dirty \
// RUN:   | FileCheck %s --check-prefix=MARKER %}
// MARKER: marker: scheduled
// MARKER: dirty: a work array is not clean
//
// A page of a thread's copy faults once, although it is read before it is written.
// RUN: %if page-tracking %{ %measure p2p 24 faults | FileCheck %s --check-prefix=FAULTS %}
// FAULTS: faults: scheduled
//
// RUN: env SPWAVE_TRACK_PAGES=0 %measure auto 24 marker \
// RUN:   | FileCheck %s --check-prefix=SERIAL
// SERIAL-NOT: scheduled
// SERIAL: marker:
//
// All of it stays within the budget.
// RUN: env SPWAVE_MAX_MEMORY=64K %measure p2p 8 pairs table \
// RUN:   | FileCheck %s --check-prefix=BUDGET
// BUDGET: pairs: memory ran out
// BUDGET: table: memory ran out

#include "../Inputs/harness.h"
#include <math.h>
#include <sys/resource.h>

enum { N = 4000, Items = 100000, Huge = 1 << 26 };

KERNEL double pairs(long n, const double *x) {
  double sum = 0;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      sum += exp(-x[i] * x[j]);
  return sum;
}

KERNEL int tabulate(int n, const int *key, const double *v, double *table) {
  for (int i = 0; i < n; i++) {
    double t = table[key[i]] + v[i];
    if (t > 1e9)
      return i;
    table[key[i]] = t;
  }
  return n;
}

KERNEL void marker(int n, const int *ptr, const int *key, double *w, double *y) {
  for (int i = 0; i < n; i++) {
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      w[key[j]] += j;
    double sum = 0;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      sum += w[key[j]] * w[key[j]];
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      w[key[j]] = 0;
    y[i] = sum;
  }
}

static long faults(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

__attribute__((optnone)) int main(int argc, char **argv) {
  double *x = numbers(Items), *wide = calloc(Huge, sizeof *wide);
  int *key = NEW(int, Items), *ptr = NEW(int, Items);
  for (int i = 0; i < Items; i++) {
    key[i] = i % 2 ? i : Huge - 1 - i;
    ptr[i] = 4 * i;
  }
  if (CASE("dirty"))
    wide[Huge - 101] = 1;
  if (CASE("pairs"))
    printf("%a\n", pairs(N, x));
  else if (CASE("table"))
    printf("%d %a\n", tabulate(Items, key, x, wide), wide[Huge - 1]);
  else
    marker(Items / 4, ptr, key, wide, x);
  if (CASE("faults")) {
    long before = faults(), pages = 2 * Items * sizeof *wide / 4096;
    marker(Items / 4, ptr, key, wide, x);
    long taken = faults() - before;
    if (taken > pages * 3 / 2)
      printf("%ld faults for %ld pages\n", taken, pages);
  }
  SHOW(x, Items);
}
