// The input of the family `factor`: a matrix with a symmetric pattern, and the
// arrays of its factorization.

#ifndef SPWAVE_TEST_FUZZ_FACTOR_H
#define SPWAVE_TEST_FUZZ_FACTOR_H

#include "contents.h"

#include <stdlib.h>

#define FACTOR_SETUP static __attribute__((noinline, optnone))

enum { MOST_ROWS = 64, ROOM = 4 * MOST_ROWS * MOST_ROWS };
enum { INTEGER_ARRAYS = 11, FACTOR_ARRAYS = INTEGER_ARRAYS + 6 };

struct factor {
  enum type index, real;
  int needs_pattern, packed;
  long n;
  union {
    struct {
      void *ap, *ai, *parent, *lp, *li, *up, *ui, *status, *mark, *filled,
          *stack;
      void *ax, *lx, *ux, *d, *x, *aside;
    };
    void *arrays[FACTOR_ARRAYS];
  };
};

static char has_entry[MOST_ROWS][MOST_ROWS], has_fill[MOST_ROWS][MOST_ROWS];

FACTOR_SETUP void put_index(struct factor *f, void *base, long at, long value) {
  set_integer(&(struct array){.type = f->index, .base = base}, at, value);
}

FACTOR_SETUP void put_real(struct factor *f, void *base, long at,
                           double value) {
  set_real(&(struct array){.type = f->real, .base = base}, at, value);
}

FACTOR_SETUP void draw_pattern(struct factor *f) {
  long n = f->n = 2 + below(MOST_ROWS - 2), reach = 1 + below(n),
       each = 1 + below(3);
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++)
      has_entry[i][j] = i == j;
  }
  for (long i = 0; i < n * each; i++) {
    long row = below(n), column = row - below(reach);
    if (column >= 0)
      has_entry[row][column] = has_entry[column][row] = 1;
  }
}

// Eliminates the columns one by one.
FACTOR_SETUP void analyse(struct factor *f) {
  long n = f->n, entries = 0;
  for (long i = 0; i < n * n; i++)
    has_fill[i / n][i % n] = has_entry[i / n][i % n];
  for (long j = 0; j < n; j++) {
    long parent = -1, first = entries;
    char *packed = (char *)f->lx + 4 * first * element_size(f->real);
    for (long i = j + 1; i < n; i++) {
      if (!has_fill[i][j])
        continue;
      parent = parent < 0 ? i : parent;
      has_fill[i][parent] = 1;
      if (f->needs_pattern)
        put_index(f, f->packed ? (void *)packed : f->li,
                  f->packed ? entries - first : entries, i);
      entries++;
    }
    put_index(f, f->parent, j, parent);
    put_index(f, f->lp, j + 1, entries);
  }
  entries = 0;
  for (long k = 0; k < n; put_index(f, f->up, ++k, entries))
    for (long j = 0; j < k; j++)
      if (has_fill[k][j])
        put_index(f, f->ui, entries++, j);
}

// Every round has new arrays, and most have the pattern of the one before.
FACTOR_SETUP void prepare_factor(struct factor *f, int round) {
  int unkind = round == 2;
  if (round == 0 || (unkind && below(3) == 0))
    draw_pattern(f);
  for (int array = 0; array < FACTOR_ARRAYS; array++)
    f->arrays[array] = calloc(ROOM + 8 * round, 8);
  long n = f->n, entries = 0,
       singular = unkind && below(3) == 0 ? below(n) : -1;
  for (long k = 0; k < n; put_index(f, f->ap, ++k, entries))
    for (long i = 0; i < n; i++)
      if (has_entry[k][i]) {
        double value = i == k ? 12 + real_value(0, 0) : real_value(6, 0);
        put_index(f, f->ai, entries, i);
        put_real(f, f->ax, entries++,
                 k == singular || i == singular ? 0 : value);
      }
  analyse(f);
  put_index(f, f->status, 2, below(2));
  if (unkind && below(3) == 0)
    put_real(f, f->x, below(n), 0.25);
  if (unkind && !f->needs_pattern && below(4) == 0)
    put_index(f, f->filled, below(n), 1);
}

FACTOR_SETUP void note_factor(struct factor *f) {
  for (int array = 0; array < FACTOR_ARRAYS; array++) {
    struct array own = {array < INTEGER_ARRAYS ? f->index : f->real,
                        .base = f->arrays[array]};
    for (long at = 0; at < 2 * f->n * f->n + 8; at++)
      if (array < INTEGER_ARRAYS)
        note(get_integer(&own, at));
      else
        note_real(get_real(&own, at));
    free(own.base);
  }
}

#endif
