#include "conflicts.h"

void add_touch(struct touches *t, int iteration, uintptr_t low, uintptr_t high,
               int writes) {
  uint32_t *sets = writes ? t->writers : t->readers;
  for (uintptr_t address = low; address < high; address += sizeof(double)) {
    uintptr_t offset = address - (uintptr_t)t->within;
    if (offset < sizeof(struct values))
      sets[offset / sizeof(double)] |= 1u << iteration;
  }
}

void add_pair(struct order *o, int one, int other) {
  if (one < other)
    o->later[one] |= 1u << other;
  else if (other < one)
    o->later[other] |= 1u << one;
}

struct order find_conflicts(const struct touches *t) {
  struct order o = {0};
  for (unsigned e = 0; e < sizeof t->writers / sizeof *t->writers; e++)
    for (int i = 0; t->writers[e] >> i; i++)
      for (int j = 0; j < MAX_ROWS; j++)
        if (t->writers[e] >> i & (t->readers[e] | t->writers[e]) >> j & 1)
          add_pair(&o, i, j);
  return o;
}

struct order transitive_closure(struct order o) {
  for (int i = MAX_ROWS - 1; i >= 0; i--)
    for (int j = i + 1; j < MAX_ROWS; j++)
      if (o.later[i] >> j & 1)
        o.later[i] |= o.later[j];
  return o;
}

static struct touches *recording;
static int current;

void record_into(struct touches *t) {
  recording = t;
  current = -1;
}

void begin_iteration(void) { current++; }

// The hooks of -fsanitize-coverage=trace-loads,trace-stores. Every value is a
// double, and no index is.
static void hook(void *address, int writes) {
  if (current >= 0)
    add_touch(recording, current, (uintptr_t)address, (uintptr_t)address + 1,
              writes);
}

void __sanitizer_cov_load4(void *address) { (void)address; }
void __sanitizer_cov_store4(void *address) { (void)address; }
void __sanitizer_cov_load8(void *address) { hook(address, 0); }
void __sanitizer_cov_store8(void *address) { hook(address, 1); }
