// The elements of the arrays of dense.h.

#ifndef SPWAVE_TEST_FUZZ_CONTENTS_H
#define SPWAVE_TEST_FUZZ_CONTENTS_H

#include "dense.h"

#include <math.h>

#define SIGNED_TYPES(X) X(I8, i8) X(I16, i16) X(I32, i32) X(I64, i64)
#define UNSIGNED_TYPES(X) X(U8, u8) X(U16, u16) X(U32, u32) X(U64, u64)
#define INTEGER_TYPES(X) SIGNED_TYPES(X) UNSIGNED_TYPES(X)

static long element_size(enum type type) {
  return type == F64 ? 8 : type == F32 ? 4 : 1 << type / 2;
}

static long get_integer(const struct array *array, long at) {
  switch (array->type) {
#define GET(Tag, Type)                                                         \
  case Tag:                                                                    \
    return (long)((Type *)array->base)[at];
    INTEGER_TYPES(GET)
  default:
    __builtin_trap();
  }
}

static void set_integer(struct array *array, long at, long value) {
  switch (array->type) {
#define SET(Tag, Type)                                                         \
  case Tag:                                                                    \
    ((Type *)array->base)[at] = (Type)value;                                   \
    return;
    INTEGER_TYPES(SET)
  default:
    __builtin_trap();
  }
}

static double get_real(const struct array *array, long at) {
  return array->type == F32 ? ((f32 *)array->base)[at]
                            : ((f64 *)array->base)[at];
}

static void set_real(struct array *array, long at, double value) {
  if (array->type == F32)
    ((f32 *)array->base)[at] = (f32)value;
  else
    ((f64 *)array->base)[at] = value;
}

enum { STYLES = 8 };

// `rare` holds for a few elements of an array. Their values make sqrt, log and
// exp set errno to both EDOM and ERANGE.
static double real_value(int style, int rare) {
  static const double odd[] = {-5, 0, -0.5, 0, 800};
  if (rare && style >= 3)
    return odd[below(5)];
  return (below(1 << 20) - (style >= 6 ? 500000 : -100000)) / 1000003.0;
}

static double real_edge(int style, int rare) {
  static const double ties[] = {0.0, -0.0, 1.5, -1.5, 0.25, -0.25};
  static const double odd[] = {NAN, NAN, INFINITY, -INFINITY};
  switch (style) {
  case 0:
    return ties[below(6)];
  case 1: // The greatest is a zero.
    return below(8) ? -real_value(0, 0) : ties[below(2)];
  case 2: // The least is a zero.
    return below(8) ? real_value(0, 0) : ties[below(2)];
  case 3:
    return rare ? odd[below(4)] : real_value(6, 0);
  case 4:
    return below(3) ? real_value(6, 0) : NAN;
  case 5:
    return rare ? NAN : ties[below(2)];
  default:
    return real_value(style, rare);
  }
}

// In some styles few bits are set or clear, so that | and & do not saturate.
static long integer_edge(int style, int rare, long size) {
  u64 bit = 1ul << below(8 * size), top = 1ul << (8 * size - 1);
  switch (style) {
  case 0:
    return rare ? bit : 0;
  case 1:
    return rare ? ~bit : ~0ul;
  case 2:
    return below(7) - 3;
  case 3:
    return top + below(5) - 2;
  default:
    return ((u64)below(1 << 30) << 34) ^ ((u64)below(1 << 30) << 4) ^ below(16);
  }
}

static void fill_values(struct array *array, long first, long count) {
  int style = below(STYLES), edges = array->content == EDGES;
  int rarity = 2 + MAX(array->used, 0) / (1 + below(6));
  long range = array->most - array->least + 1;
  if (style == 0)
    range = MIN(range, 4);
  for (long at = first; at < first + count; at++) {
    int rare = below(rarity) == 0;
    if (array->content == BENIGN)
      set_real(array, at, real_value(0, 0));
    else if (array->type >= F32)
      set_real(array, at, (edges ? real_edge : real_value)(style, rare));
    else if (edges)
      set_integer(array, at,
                  integer_edge(style, rare, element_size(array->type)));
    else
      set_integer(array, at, array->least + below(range));
  }
}

// The keys depend on `state` alone, but for `edits` of them.
static void fill_keys(struct array *array, u64 *state, int edits) {
  long range = array->most - array->least + 1;
  long count = array->high - array->low + 1;
  int style = below_from(state, STYLES), centre = below_from(state, range);
  for (long i = 0; i < count; i++) {
    long key = below_from(state, range);
    if (style == 0)
      key = i * range / count;
    else if (style == 1)
      key = (count - i) % range;
    else if (style == 2 && below_from(state, 100))
      key = (centre + key % 4) % range;
    set_integer(array, array->low + i, array->least + key);
  }
  for (; edits > 0 && count > 0; edits--) {
    long at = array->low + below(count);
    set_integer(array, at, array->least + below(range));
  }
}

static void fill_starts(struct array *array, u64 *state) {
  long mean = array->most / MAX(array->high, 1), next = 0;
  for (long at = array->low; at <= array->high; at++) {
    set_integer(array, at, at == array->high ? array->most : next);
    next += below_from(state, 2 * mean + 2);
    next = MIN(next, array->most);
  }
}

#endif
