//===- harness.c ----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "harness.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PAGE_BYTES = 4096 };

static double seconds, started;

// The hash tells whether two results are identical. The weighted sum of
// magnitudes tells a result that was rounded differently from a wrong one.
static uint64_t hash = 0xcbf29ce484222325;
static double sum;

static void fail(const char *cause) {
  fprintf(stderr, "%s\n", cause);
  exit(1);
}

void *allocate(size_t count, size_t size) {
  char *memory = calloc(count, size);
  if (!memory)
    fail("out of memory");
  for (size_t byte = 0; byte < count * size; byte += PAGE_BYTES)
    ((volatile char *)memory)[byte] = 0;
  return memory;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

void start_timer(void) { started = now(); }

void stop_timer(void) { seconds += now() - started; }

static void record(double value, size_t place) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  hash = (hash ^ bits) * 0x9e3779b97f4a7c15;
  hash ^= hash >> 32;
  sum += fabs(value) * (1 + place % 61);
}

void record_doubles(const double *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    record(values[i], i);
}

void record_floats(const float *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    record(values[i], i);
}

void record_ints(const int *values, size_t count) {
  for (size_t i = 0; i < count; i++)
    record(values[i], i);
}

/// Returns 0 unless the text is a positive int.
static int parse_count(const char *text) {
  char *end;
  long value = strtol(text, &end, 10);
  return *end || value < 1 || value > INT_MAX ? 0 : (int)value;
}

int main(int argc, char **argv) {
  if (argc != 3 || !parse_count(argv[1]) || !parse_count(argv[2]))
    fail("the arguments are SIZE and CALLS, both positive integers");
  benchmark(parse_count(argv[1]), parse_count(argv[2]));
  if (!isfinite(sum))
    fail("the result is not finite");
  printf("{\"seconds\": %.9f, \"hash\": \"%016" PRIx64 "\", \"sum\": %.17g}\n",
         seconds, hash, sum);
}
