//===- harness.h - What every kernel's program shares ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program runs as `KERNEL SIZE CALLS`, and prints one JSON object with the
// timed seconds and a digest of its results. The support files are compiled
// once, serially, so that all contenders get the same inputs.
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_LOOPS_SUPPORT_HARNESS_H
#define SPWAVE_BENCHMARKS_LOOPS_SUPPORT_HARNESS_H

#include <stddef.h>

/// Keeps a kernel apart from its caller, as it would be in a library.
#define KERNEL __attribute__((noinline))

/// Defined by each kernel's file: sets up, times the calls, records results.
void benchmark(int size, int calls);

/// Returns zeroed memory whose pages are mapped already, or exits.
void *allocate(size_t count, size_t size);

/// The timed spans add up.
void start_timer(void);
void stop_timer(void);

/// These add a result to the digest.
void record_doubles(const double *values, size_t count);
void record_floats(const float *values, size_t count);
void record_ints(const int *values, size_t count);

#endif
