// An inspector takes every branch on a computed value, and so follows indices
// that the loop never uses. Whatever they hold, that costs little memory.
//
// RUN: %build-both
// RUN: %measure p2p 96 sentinel scattered some long-rows columns undone marker \
// RUN:   bins | FileCheck %s
// CHECK:      sentinel: scheduled
// CHECK-NEXT: scattered: too many of the loop's indices point outside readable
// CHECK-NEXT: some: too many of the loop's indices point outside readable
// CHECK-NEXT: long-rows: too many of the loop's indices point outside readable
// CHECK-NEXT: columns: inspection would read memory that is not readable
// CHECK-NEXT: undone: {{.*}} readable
// CHECK-NEXT: marker: the loop uses so little of a large array
// CHECK-NEXT: bins: scheduled

#include "../Inputs/harness.h"

KERNEL void scatter(int n, const long *to, const double *b, double *x) {
  for (int i = 0; i < n; i++)
    if (b[i] * x[i] > 0)
      x[to[i]] += x[i] / 3;
}

KERNEL void rows(int n, const long *begin, const long *end, const double *b,
                 double *x) {
  for (int i = 0; i < n; i++)
    if (b[i] * x[i] > 0)
      for (long j = begin[i]; j < end[i]; j++)
        x[j] += b[i];
}

KERNEL void columns(int n, const long *begin, const long *end, const int *col,
                    const double *b, double *x) {
  for (int i = 0; i < n; i++)
    if (b[i] * x[i] > 0)
      for (long j = begin[i]; j < end[i]; j++)
        x[i] += x[col[j]] / 3;
}

KERNEL int undone(int n, const long *begin, const long *end, const int *from,
                  const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    if (x[from[i]] > 0.5)
      return i;
    for (long j = begin[i]; j < end[i]; j++)
      x[i] += b[j];
  }
  return n;
}

KERNEL void marker(int n, const long *to, const int *from, const double *b,
                   double *work, double *x) {
  for (int i = 0; i < n; i++)
    if (b[i] * x[i] > 0) {
      work[to[i]] = x[i];
      x[i] += work[from[i]];
      work[to[i]] = 0;
    }
}

KERNEL void bins(int n, const long *key, const double *b, int *count) {
  for (int i = 0; i < n; i++)
    if (b[i] * b[i] > 0)
      count[key[i]]++;
}

enum { N = 1 << 22, Few = 50000, Tame = 1000 };

/// The first few are small. The others are up to 2^40, in no order.
SETUP long *wild(int Count) {
  long *Indices = NEW(long, Count);
  for (long I = 0; I < Count; ++I)
    Indices[I] = I < Tame ? I : I * 0x9e3779b97f4a7c15 >> 24;
  return Indices;
}

/// The ends of rows, of which the wild ones have Length elements.
SETUP long *ends(int Count, long Length) {
  long *Ends = wild(Count);
  for (int I = 0; I < Count; ++I)
    Ends[I] += I < Tame ? 1 : Length;
  return Ends;
}

__attribute__((optnone)) int main(int argc, char **argv) {
  int n = CASE("scattered") || CASE("bins") ? N : Few;
  double *x = numbers(n), *b = NEW(double, n + 1);
  memcpy(b, x, Tame * sizeof *b);
  long *to = wild(n);
  int *from = keys(n, Tame), *count = NEW(int, Tame);

  if (CASE("sentinel"))
    for (int i = Tame; i < n; i++)
      to[i] = -1;
  if (CASE("sentinel") || CASE("scattered") || CASE("some"))
    scatter(n, to, b, x);
  if (CASE("long-rows"))
    rows(n, to, ends(n, 1 << 18), b, x);
  if (CASE("columns"))
    columns(n, to, ends(n, 1 << 18), from, b, x);
  if (CASE("undone")) {
    // Groups of rows of 2 GiB, 8 GiB apart.
    long *end = NEW(long, n);
    for (long i = Tame; i < n; i++)
      to[i] = i / 1024 << 30, end[i] = to[i] + (1 << 28);
    printf("%d\n", undone(n, to, end, from, b, x));
  }
  if (CASE("marker"))
    marker(n, to, from, b, NEW(double, Tame), x);
  if (CASE("bins"))
    bins(n, to, b, count);
  SHOW(x, 2 * Tame);
  SHOW(count, Tame);
}
