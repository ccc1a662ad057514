// A build with -fsanitize=address gets no report that the serial loop would not
// give, and every one that it would. No bug here is in a last iteration, which
// the original loop runs.
//
// RUN: %clang -O2 -g -Wall -Wextra -Werror -fsanitize=address %spwave %s -lm -o %t
// RUN: %clang -O2 -g -fsanitize=address %s -lm -o %t.serial
// RUN: env ASAN_OPTIONS=detect_leaks=0 %python %root/test/Inputs/compare.py \
// RUN:   %t.serial %t none | FileCheck %s --check-prefix=CLEAN
// CLEAN-DAG: gather: calls=1 scheduled=1
// CLEAN-DAG: guarded: calls=1 scheduled=1
// CLEAN-DAG: rows: calls=1 scheduled=1
// CLEAN-DAG: ragged: calls=1 scheduled=1
// CLEAN-DAG: scaled: calls=1 scheduled=1
// CLEAN-DAG: split: calls=1 scheduled=1
//
// DEFINE: %{fails} = not env SPWAVE_SCHEDULE=p2p OMP_NUM_THREADS=2 %t
// RUN: %{fails} data 2>&1 | FileCheck %s -DKIND=buffer-overflow -DIN=gather
// RUN: %{fails} index 2>&1 | FileCheck %s -DKIND=use-after-free -DIN=gather
// RUN: %{fails} field 2>&1 | FileCheck %s -DKIND=use-after-free -DIN=scaled
// RUN: %{fails} tail 2>&1 | FileCheck %s -DKIND=buffer-overflow -DIN=split
// RUN: %{fails} bin 2>&1 | FileCheck %s -DKIND=buffer-overflow -DIN=histogram
// CHECK: ERROR: AddressSanitizer: heap-[[KIND]]
// CHECK: #0 {{.*}} in [[IN]]

#include "../Inputs/harness.h"
#include <math.h>

KERNEL void gather(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += x[from[i]];
}

// The inspector takes the branch, and reads past the end of `from`.
KERNEL void guarded(int n, const int *from, const double *b, double *x) {
  for (int i = 0; i < n; i++)
    if (x[i] * b[i] > 0)
      x[i] += x[from[i] & 63];
}

// `begin` looks like end[-1] kept in a register, and has the value found there.
KERNEL void rows(int n, const int *first, const int *end, const int *col,
                 double *x) {
  int begin = *first;
  for (int i = 0; i < n; i++) {
    int stop = end[i];
    for (int j = begin; j < stop; j++)
      x[i] += x[col[j]] / (stop - begin);
    begin = stop;
  }
}

// The index data that the runtime hashes has red zones between its rows.
KERNEL void ragged(int n, int width, int *const *cols, double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < width; j++)
      x[i] += x[cols[i][j]] / 8;
}

struct options {
  long step;
};

KERNEL void scaled(int n, const int *from, const struct options *o, long *x) {
  for (int i = 0; i < n; i++) {
    x[i] += x[from[i]];
    if (i % 100 == 7)
      x[i] ^= o->step;
  }
}

KERNEL void split(int n, const int *slot, const double *a, double *x, double *w) {
  for (int i = 0; i < n; i++) {
    x[i] = exp(a[i]) + sin(a[i]) * log(a[i]);
    w[slot[i]] = x[i];
  }
}

KERNEL void histogram(int n, const int *key, int *count) {
  for (int i = 0; i < n; i++)
    count[key[i]]++;
}

// The loop ends before the index that is out of bounds.
KERNEL void stops(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] += x[from[i]];
    if (x[i] < 0)
      break;
  }
}

void __asan_poison_memory_region(const volatile void *, size_t);

enum { N = 1000 };

SETUP int *with(int *indices, int place, int value) {
  indices[place] = value;
  return indices;
}

SETUP void *freed(void *block) { return free(block), block; }

__attribute__((optnone)) int main(int argc, char **argv) {
  double *x = numbers(N), *b = numbers(N), *w = numbers(N);
  int *from = keys(N, N), *wild = with(keys(N, N), 500, N + 1);
  RUN(gather(N, CASE("data") ? wild : CASE("index") ? freed(from) : from, x), x, N);

  for (int i = N - 4; i < N; i++)
    b[i] = -1;
  RUN(guarded(N, keys(N - 4, N), b, x), x, N);

  int first = 0, *end = NEW(int, N + 2) + 2;
  for (int i = 0; i < N; i++)
    end[i] = i + 1;
  __asan_poison_memory_region(end - 2, 2 * sizeof *end);
  RUN(rows(N, &first, end, from, x), x, N);

  int **cols = NEW(int *, N);
  for (int i = 0; i < N; i++)
    cols[i] = keys(i % 2 ? 4 : 8, N); // Two sizes lie in two places.
  RUN(ragged(N, 4, cols, x), x, N);

  struct options *o = NEW(struct options, 1);
  long *y = NEW(long, N);
  RUN(scaled(N, from, CASE("field") ? freed(o) : o, y), y, N);
  RUN(split(N, CASE("tail") ? wild : from, numbers(N), x, w), w, N);
  int *count = NEW(int, N);
  RUN(histogram(N, CASE("bin") ? wild : from, count), count, N);
  x[300] = -1e300;
  RUN(stops(N, wild, x), x, N);
}
