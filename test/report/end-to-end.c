// Reports on a real compilation and run.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang -O2 -g %spwave -fsave-optimization-record -c %s -o sweep.o
// RUN: %clang %spwave sweep.o -o sweep
// DEFINE: %{run} = env SPWAVE_SCHEDULE=p2p OMP_NUM_THREADS=2 SPWAVE_REPORT=run.json
// RUN: %{run} ./sweep
// RUN: %report --all . run.json | FileCheck %s
// RUN: %report --all --html page.html . run.json
// RUN: %page-text page.html | FileCheck %s --check-prefix=PAGE
//
// The record also serves for a build without debug information.
//
// RUN: %clang -O2 %spwave %s -o bare
// RUN: %{run} ./bare
// RUN: %report --all . run.json | FileCheck %s --check-prefixes=CHECK,BARE

#include <stdio.h>

enum { N = 4096 };

// CHECK: The run took {{.*}}s. Serially it would take

__attribute__((noinline)) void sweep(int n, const int *start, const int *col,
                                     double *x) {
  // CHECK: end-to-end.c:[[#@LINE+2]] sweep parallel {{[0-9.]+% [0-9.]+ [mu]?s}} -
  // CHECK-SAME: as wavefronts
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      x[i] += 0.5 * x[col[k]];
}
// PAGE:      [[#@LINE-4]] for (int i = 0; i < n; i++)
// PAGE-NEXT: loop parallelized as wavefronts (inspector: direct)
// PAGE:      Simplified relations
// PAGE:      x: flow { i -> i' : {{.*}}col(
// Row i needs row i / 2, so each wavefront after the second doubles.
// PAGE:      13 wavefronts, with a mean width of 315.
// PAGE:      Threads of the schedule

void print(int n, const int *from, double *x) {
  // CHECK: end-to-end.c:[[#@LINE+2]] print refused - - - - it calls a library
  // CHECK-SAME: see end-to-end.c:[[#@LINE+3]]
  for (int i = 0; i < n; i++) {
    x[i] += x[from[i]];
    printf("%d\n", i);
  }
}
// BARE: note: {{.*}} compile with -g

int start[N + 1], col[N];
double x[N];

int main(void) {
  for (int i = 0; i < N; i++) {
    start[i + 1] = i + 1;
    col[i] = i / 2;
    x[i] = 1;
  }
  sweep(N, start, col, x);
}
