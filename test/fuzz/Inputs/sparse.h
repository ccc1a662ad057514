// What the driver hands to each sparse loop. Every array has SIZE elements
// and every index array holds valid indices throughout, so the generator needs
// only an upper bound on a subscript to know that an access is defined.

#ifndef SPWAVE_TEST_FUZZ_SPARSE_H
#define SPWAVE_TEST_FUZZ_SPARSE_H

#include "driver.h"

// families/sparse_expressions.py relies on these.
enum { SIZE = 2048, MAX_ROW = 255, MAX_POSITION = 1001, SENTINEL = 777 };

// Each index array comes in several types, as `col_u8`, `col_i16` and so on.
#define WIDE_TYPES(X, Name)                                                    \
  X(Name, i16) X(Name, u16) X(Name, i32) X(Name, u32) X(Name, i64) X(Name, u64)
#define ALL_TYPES(X, Name) X(Name, u8) WIDE_TYPES(X, Name)
#define INDEX_ARRAYS(X)                                                        \
  WIDE_TYPES(X, ptr)  /* where a row starts, up to MAX_POSITION */             \
  WIDE_TYPES(X, diag) /* a position, usually within the row */                 \
  ALL_TYPES(X, col)   /* a row number, up to MAX_ROW */                        \
  ALL_TYPES(X, perm)  /* a row number, usually a different one each time */    \
  ALL_TYPES(X, len)   /* up to 3 */

struct entry {
  int col;
  float weight;
  double value;
};

struct input {
  int n;     // At most MAX_ROW - 5.
  int first; // Up to 3.
  int step;  // 1 or 2.
  int stop;  // A row number that seldom occurs.
#define DECLARE(Name, Type) Type *Name##_##Type;
  INDEX_ARRAYS(DECLARE)
#undef DECLARE
  double *x, *y, *b, *val; // These may overlap.
  float *f;
  unsigned *u;
  int *out;       // Row numbers. It may overlap an index array.
  int *mark;      // Positions, or usually -1.
  double *work;   // Usually zero.
  double **rows;  // Each has at least 8 elements, and may lie within `x`.
  int **col_rows; // Each has at least 8 row numbers.
  struct entry *entries;
  double results[4];
};

#endif
