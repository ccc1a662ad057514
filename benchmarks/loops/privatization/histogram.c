//===- histogram.c - Two integer histograms -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One reads its bins from an array, as a bucket sort does. The other computes
// them, as a Monte Carlo tally does, and has so few that they always collide.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

#include <math.h>

enum { BUCKETS = 1024, KEYS_PER_BUCKET = 64, SHELLS = 10 };

KERNEL void count_buckets(int n, const int *key, int *count) {
#ifdef _OPENMP
#pragma omp parallel for reduction(+ : count[ : BUCKETS])
#endif
  for (int i = 0; i < n; i++)
    count[key[i] / KEYS_PER_BUCKET]++;
}

// Marsaglia's polar method makes a normal deviate of each point in the unit
// disc. Shell k counts those with a magnitude from k up to k + 1.
KERNEL void count_shells(int n, const double *x, const double *y, int *count) {
#ifdef _OPENMP
#pragma omp parallel for reduction(+ : count[ : SHELLS])
#endif
  for (int i = 0; i < n; i++) {
    double square = x[i] * x[i] + y[i] * y[i];
    if (square > 0 && square < 1) {
      int shell = (int)(fabs(x[i]) * sqrt(-2 * log(square) / square));
      count[shell < SHELLS ? shell : SHELLS - 1]++;
    }
  }
}

void benchmark(int size, int calls) {
  int *key = random_ints(size, 0, BUCKETS * KEYS_PER_BUCKET);
  double *x = random_doubles(size, -1, 1), *y = random_doubles(size, -1, 1);
  int *buckets = allocate(BUCKETS, sizeof *buckets);
  int *shells = allocate(SHELLS, sizeof *shells);
  start_timer();
  for (int call = 0; call < calls; call++) {
    count_buckets(size, key, buckets);
    count_shells(size, x, y, shells);
  }
  stop_timer();
  record_ints(buckets, BUCKETS);
  record_ints(shells, SHELLS);
}
