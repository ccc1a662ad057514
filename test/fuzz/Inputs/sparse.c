// Makes the input of the sparse loops, and disturbs it between calls.

#include "sparse.h"

#include <errno.h>
#include <stdlib.h>

// How far an array may be shifted against another.
enum { SLACK = 8 };

// The pattern, from which the index arrays of each type are copied.
static int rows, ptr[SIZE], diag[SIZE], col[SIZE], perm[SIZE], len[SIZE];

#define DEFINE(Name, Type) static Type Name##_##Type[SIZE];
INDEX_ARRAYS(DEFINE)

static double reals[4][SIZE + SLACK], work[SIZE], pool[SIZE], *row_table[SIZE];
static float floats[SIZE];
static unsigned words[SIZE];
static int out[SIZE], mark[SIZE], *col_table[SIZE];
static struct entry entries[SIZE];
static struct input in;

static void make_pattern(void) {
  rows = below(8) ? 20 + below(MAX_ROW - 25) : below(4);
  int reach = below(2) ? 6 : rows + 1, shortest = below(2);
  for (int i = 0; i < SIZE; i++) {
    col[i] = below(rows + 1);
    perm[i] = i % (rows + 1);
    len[i] = below(4);
  }
  int next = below(2);
  for (int i = 0; i < SIZE; i++) {
    int count = i < rows ? shortest + below(4) : 0;
    ptr[i] = next;
    diag[i] = next + (count ? below(count) : 0);
    for (; count > 0; count--, next++)
      col[next] = next == diag[i] ? i : abs(i - below(reach) + 2) % rows;
  }
  for (int i = 1; i < rows; i++) {
    int other = below(i + 1), own = perm[i];
    perm[i] = perm[other];
    perm[other] = own;
  }
}

static void edit_pattern(void) {
  int row = below(rows + 1), position = below(ptr[rows] + 1);
  switch (below(6)) {
  case 0:
    ptr[row] = abs(ptr[row] - below(12));
    break;
  case 1:
    diag[row] = abs(diag[row] - below(12));
    break;
  case 2:
    perm[row] = below(rows + 1);
    break;
  case 3:
    len[row] = below(4);
    break;
  default:
    col[position] = below(rows + 1);
  }
}

static double real(void) { return (below(2001) - 900) / 1001.0; }

// Undoes every disturbance other than to the pattern, and draws new values.
static void reset_input(void) {
  in = (struct input){.n = rows, .first = 1, .step = 1, .stop = MAX_ROW};
#define COPY(Name, Type)                                                       \
  in.Name##_##Type = Name##_##Type;                                            \
  for (int i = 0; i < SIZE; i++)                                               \
    Name##_##Type[i] = (Type)Name[i];
  INDEX_ARRAYS(COPY)
  for (int array = 0; array < 4; array++)
    for (int i = 0; i < SIZE + SLACK; i++)
      reals[array][i] = real();
  for (int i = 0; i < SIZE; i++) {
    pool[i] = real();
    floats[i] = (float)pool[i];
    words[i] = (unsigned)below(1 << 30);
    out[i] = perm[i];
    mark[i] = -1;
    work[i] = 0;
    row_table[i] = pool + 8 * perm[i];
    col_table[i] = col_i32 + ptr[i];
    entries[i] = (struct entry){col[i], floats[i], reals[0][i] / 2};
  }
  in.x = reals[0];
  in.y = reals[1];
  in.b = reals[2];
  in.val = reals[3];
  in.f = floats;
  in.u = words;
  in.out = out;
  in.mark = mark;
  in.work = work;
  in.rows = row_table;
  in.col_rows = col_table;
  in.entries = entries;
}

static void overlap_arrays(void) {
  double **arrays[] = {&in.x, &in.y, &in.b, &in.val};
  double *target = reals[below(2) ? 0 : below(4)];
  int shift = below(2) ? 0 : below(SLACK);
  *arrays[below(4)] = target + shift;
  if (below(2))
    in.b = in.x;
}

static void disturb_input(void) {
  int row = below(rows + 1);
  int *indices[] = {col_i32, perm_i32, ptr_i32, diag_i32};
  switch (below(12)) {
  case 0:
    in.x = reals[1];
    in.y = reals[0];
    break;
  case 1:
    in.first = below(4);
    in.step = 1 + below(2);
    break;
  case 2:
    in.n = row;
    break;
  case 3:
    in.stop = row;
    break;
  case 4:
  case 5:
    in.b[row] = SENTINEL;
    break;
  case 6:
    mark[row] = below(ptr[rows] + 1);
    work[row] = 1;
    break;
  case 7:
    in.out = indices[below(4)];
    break;
  case 8:
    for (int i = 0; i < rows; i += 3)
      row_table[i] = in.x + col[i];
    break;
  case 9:
    in.work = in.y;
    break;
  default:
    overlap_arrays();
  }
}

static void note_memory(void) {
  for (int array = 0; array < 4; array++) {
    note_real(in.results[array]);
    for (int i = 0; i < SIZE + SLACK; i++)
      note_real(reals[array][i]);
  }
  for (int i = 0; i < SIZE; i++) {
    note_real(pool[i]);
    note_real(work[i]);
    note_real(floats[i]);
    note_real(entries[i].value);
    note_real(entries[i].weight);
    note(words[i]);
    note(in.out[i]);
    note(mark[i]);
  }
}

long call_loop(const struct loop *loop, int call) {
  // The second call finds the pattern as it was, and so reuses a schedule.
  if (call == 0 || (call > 1 && below(6) == 0))
    make_pattern();
  else if (call > 1 && below(2))
    for (int edits = below(2) ? 1 : 30; edits > 0; edits--)
      edit_pattern();
  reset_input();
  if (call == 2)
    overlap_arrays();
  for (int count = call ? below(3) : 0; count > 0; count--)
    disturb_input();

  errno = 0;
  long result = loop->run(&in);
  note_errno();
  note_memory();
  return result;
}
