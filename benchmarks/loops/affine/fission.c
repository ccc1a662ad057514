//===- fission.c - A loop that is parallel only in part -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Evaluating a point is dear and independent of the others. Storing it in a
// slot is cheap, but slots are shared, and the latest point must remain.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

// Lambert's continued fraction for the hyperbolic tangent.
static inline double saturate(double t) {
  double tail = 13;
  for (int odd = 11; odd > 0; odd -= 2)
    tail = odd + t * t / tail;
  return t / tail;
}

static inline double respond(double a, double b) {
  return saturate(a) / (1 + b * b) + saturate(b) / (1 + a * a);
}

#ifndef _OPENMP

KERNEL void evaluate(int n, const double *a, const double *b, const int *slot,
                     double *response, double *latest) {
  for (int i = 0; i < n; i++) {
    response[i] = respond(a[i], b[i]);
    latest[slot[i]] = response[i];
  }
}

#else

// Split in two, and the stores stay serial.
KERNEL void evaluate(int n, const double *a, const double *b, const int *slot,
                     double *response, double *latest) {
#pragma omp parallel for simd
  for (int i = 0; i < n; i++)
    response[i] = respond(a[i], b[i]);
  for (int i = 0; i < n; i++)
    latest[slot[i]] = response[i];
}

#endif

void benchmark(int size, int calls) {
  int slots = size / 16 + 1, *slot = random_ints(size, 0, slots);
  double *a = random_doubles(size, 0, 2), *b = random_doubles(size, 0, 2);
  double *response = allocate(size, sizeof *response);
  double *latest = allocate(slots, sizeof *latest);
  for (int call = 0; call < calls; call++) {
    start_timer();
    evaluate(size, a, b, slot, response, latest);
    stop_timer();
    a[call % size] = latest[call % slots]; // Each call leaves a trace.
  }
  record_doubles(response, size);
  record_doubles(latest, slots);
}
