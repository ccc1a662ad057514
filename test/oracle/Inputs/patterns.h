// Seeded random inputs, valid or with one kind of flaw.

#ifndef SPWAVE_TEST_ORACLE_PATTERNS_H
#define SPWAVE_TEST_ORACLE_PATTERNS_H

#include "kernels.h"

// Returns the name of the flaw, or "valid".
const char *make_input(unsigned seed, enum shape shape, struct pattern *p,
                       struct values *v);

void print_pattern(const struct pattern *p);

#endif
