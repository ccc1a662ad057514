//===- partial_sums.h - Private copies of a sum, for OpenMP ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenMP's own array reductions put each copy on a thread's stack, which large
// arrays overflow. Here the first thread adds to the array itself, and the
// others to copies on the heap, which serve for every call.
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_LOOPS_SUPPORT_PARTIAL_SUMS_H
#define SPWAVE_BENCHMARKS_LOOPS_SUPPORT_PARTIAL_SUMS_H

#include "harness.h"

#include <omp.h>

/// Starts zeroed, and serves one array.
typedef struct {
  double *copies; // All zero between calls.
} PartialSums;

/// Returns where this thread is to add. The whole team must call it.
static inline double *own_sums(PartialSums *sums, double *total, size_t count) {
#pragma omp single
  if (!sums->copies && omp_get_num_threads() > 1)
    sums->copies = allocate((omp_get_num_threads() - 1) * count, sizeof *total);
  int thread = omp_get_thread_num();
  return thread ? sums->copies + (thread - 1) * count : total;
}

/// Moves the copies' sums to the total. The whole team must call it, after a
/// barrier.
static inline void merge_sums(PartialSums *sums, double *total, size_t count) {
  for (int thread = 1; thread < omp_get_num_threads(); thread++) {
    double *copy = sums->copies + (thread - 1) * count;
    // A static schedule gives each thread the same elements every time.
#pragma omp for schedule(static) nowait
    for (size_t i = 0; i < count; i++) {
      total[i] += copy[i];
      copy[i] = 0;
    }
  }
}

#endif
