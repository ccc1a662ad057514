// Past each of the runtime's limits, a loop runs serially and says why. The
// work that is too large lies behind a guard, so the serial loop is quick.
//
// RUN: %build-both
// RUN: %measure p2p 16 iterations steps undo-log | FileCheck %s -DLAST=undo-log
// RUN: %measure p2p 640 block-edges graph trace | FileCheck %s -DLAST=trace
// CHECK-COUNT-2: : the loop is too large or too scattered to inspect
// CHECK-NEXT:    [[LAST]]: the loop is too large or too scattered to inspect
//
// The same loops with less to do.
// RUN: %measure p2p 16 small-stops small-rows small-scatter \
// RUN:   | FileCheck %s --check-prefix=SMALL
// SMALL-COUNT-3: : scheduled

#include "../Inputs/harness.h"

KERNEL long stops(long n, const long *end, const int *from, const double *b,
                  double *x) {
  for (long i = 0; i < n; i++) {
    if (x[from[i]] < 0)
      return i;
    for (long j = 0; j < end[i]; j++)
      x[i] += b[j];
  }
  return n;
}

KERNEL void rows(int n, const long *end, const int *col, const double *b,
                 double *x) {
  for (int i = 0; i < n; i++)
    if (b[i] * x[i] > 0)
      for (long j = 0; j < end[i]; j++)
        x[i] += x[col[j]] / 3;
}

KERNEL void scatter(int n, const int *to, const double *b, double *x) {
  for (int i = 0; i < n; i++)
    if (b[i] * b[i + 1] > 0)
      x[to[i]] = x[to[i]] / 2 + b[i];
}

enum { N = 4096, Tame = 10, Pages = 540000 };

/// Zeros that take no memory. Only the first few may be written.
SETUP void *vast(size_t Bytes) {
  void *Start = mmap(NULL, Bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Start == MAP_FAILED || mprotect(Start, 1 << 16, PROT_READ | PROT_WRITE))
    abort();
  return Start;
}

SETUP long *lengths(long Length) {
  long *Lengths = NEW(long, N);
  for (int I = 0; I < N; ++I)
    Lengths[I] = I < Tame ? 3 : Length;
  return Lengths;
}

__attribute__((optnone)) int main(int argc, char **argv) {
  double *x = numbers(N), *b = NEW(double, Pages + 1);
  memcpy(b, x, Tame * sizeof *b);
  int *from = keys(N, N);

  if (CASE("small-stops"))
    stops(N, lengths(3), from, b, x);
  if (CASE("iterations") || CASE("undo-log")) {
    x[from[5]] = -100;
    printf("%ld\n", CASE("iterations")
                        ? stops(1L << 31, lengths(3), from, b, x)
                        : stops(N, lengths((1L << 29) + 1), from, b, x));
  }

  // Rows that all share their columns.
  if (CASE("small-rows"))
    rows(N, lengths(3), from, b, x);
  if (CASE("steps"))
    rows(N, lengths(1L << 31), vast(sizeof(int) << 31), b, x);
  if (CASE("block-edges"))
    rows(1024, lengths(70000), keys(70000, 1024), b, x);
  if (CASE("graph"))
    rows(N, lengths(20000), keys(20000, N), b, x);

  // Each index takes a page of the table.
  if (CASE("small-scatter") || CASE("trace")) {
    int *to = NEW(int, Pages);
    for (int i = 0; i < Pages; i++)
      to[i] = 256 * i;
    x = vast(256 * sizeof *x * Pages);
    scatter(CASE("trace") ? Pages : N, to, b, x);
  }
  SHOW(x, N);
}
