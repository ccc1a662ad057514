// Finds by brute force which iterations conflict: those that touch one element
// of a `struct values`, with at least one of them writing it.

#ifndef SPWAVE_TEST_ORACLE_CONFLICTS_H
#define SPWAVE_TEST_ORACLE_CONFLICTS_H

#include "kernels.h"

#include <stdint.h>

// Bit j of later[i] says that iteration i must precede iteration j.
struct order {
  uint32_t later[MAX_ROWS];
};

// For each element, a bit for each iteration.
struct touches {
  const struct values *within;
  uint32_t readers[sizeof(struct values) / sizeof(double)];
  uint32_t writers[sizeof(struct values) / sizeof(double)];
};

// Ignores addresses outside the values.
void add_touch(struct touches *t, int iteration, uintptr_t low, uintptr_t high,
               int writes);

// Until the next call, instrumented code reports to `t`.
void record_into(struct touches *t);

void add_pair(struct order *o, int one, int other);
struct order find_conflicts(const struct touches *t);
struct order transitive_closure(struct order o);

#endif
