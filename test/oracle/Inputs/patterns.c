#include "patterns.h"

#include <stdint.h>
#include <stdio.h>

static uint64_t state;

static int below(int limit) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int)((state >> 33) % (unsigned)limit);
}

// Rows are short, so that few dependences follow from others.
static void make_valid(enum shape shape, struct pattern *p) {
  *p = (struct pattern){.n = 3 + below(MAX_ROWS - 2)};
  int next = 1, density = 1 + below(3);
  for (int i = 0; i < p->n; i++) {
    p->ptr[i] = next;
    for (int c = 0; c < p->n; c++) {
      int allowed = shape == FULL || (shape == LOWER) == (c < i);
      if (c == i)
        p->diag[i] = next;
      if (c == i || (allowed && next - p->ptr[i] < 6 && below(p->n) < density))
        p->col[next++] = c;
    }
  }
  p->ptr[p->n] = next;
}

static int any_position(const struct pattern *p) {
  return 1 + below(p->ptr[p->n]);
}

static void keep(struct pattern *p) { (void)p; }

static void empty_row(struct pattern *p) {
  int row = below(p->n), start = p->ptr[row], count = p->ptr[row + 1] - start;
  for (int j = start; j + count < MAX_ENTRIES; j++)
    p->col[j] = p->col[j + count];
  for (int i = row + 1; i <= p->n; i++) {
    p->ptr[i] -= count;
    if (i < p->n)
      p->diag[i] -= count;
  }
  p->diag[row] = start;
}

static void unsort_row(struct pattern *p) {
  int row = below(p->n);
  for (int j = p->ptr[row], k = p->ptr[row + 1] - 1; j < k; j++, k--) {
    int first = p->col[j];
    p->col[j] = p->col[k];
    p->col[k] = first;
  }
}

static void repeat_column(struct pattern *p) {
  int j = any_position(p);
  p->col[j] = p->col[j - 1];
}

static void stray_column(struct pattern *p) {
  int j = any_position(p);
  p->col[j] = below(p->n);
}

static void misplace_diagonal(struct pattern *p) {
  int row = below(p->n);
  p->diag[row] = any_position(p);
}

static void move_row_pointer(struct pattern *p) {
  int row = below(p->n);
  p->ptr[row] = any_position(p);
}

// Row `to` shares the storage of row `from`, and the row before it runs
// backwards. Every other diagonal is still within its row.
static void share_row(struct pattern *p) {
  int from = below(p->n - 2), to = from + 2 + below(p->n - from - 2);
  p->ptr[to] = p->ptr[from];
  p->diag[to] = p->diag[from];
}

static void mix_flaws(struct pattern *p) {
  unsort_row(p);
  stray_column(p);
  misplace_diagonal(p);
  move_row_pointer(p);
}

static const struct {
  const char *name;
  void (*apply)(struct pattern *);
} flaws[] = {
    {"valid", keep},
    {"empty rows", empty_row},
    {"unsorted columns", unsort_row},
    {"repeated columns", repeat_column},
    {"stray columns", stray_column},
    {"misplaced diagonals", misplace_diagonal},
    {"decreasing row pointers", move_row_pointer},
    {"rows that share storage", share_row},
    {"several flaws", mix_flaws},
};

const char *make_input(unsigned seed, enum shape shape, struct pattern *p,
                       struct values *v) {
  unsigned flaw = seed % (sizeof flaws / sizeof *flaws);
  state = seed;
  make_valid(shape, p);
  for (int count = 1 + below(3); count > 0; count--)
    flaws[flaw].apply(p);

  for (int j = 0; j < MAX_ENTRIES; j++)
    v->val[j] = (1 + below(999)) / 1001.0;
  for (int i = 0; i < MAX_ROWS; i++) {
    v->val[p->diag[i]] += 8;
    v->x[i] = below(999) / 1001.0;
    v->b[i] = below(999) / 1001.0;
  }
  return flaws[flaw].name;
}

static void print_array(const char *name, const int *array, int count) {
  printf("  %s:", name);
  for (int i = 0; i < count; i++)
    printf(" %d", array[i]);
  printf("\n");
}

void print_pattern(const struct pattern *p) {
  print_array("ptr", p->ptr, p->n + 1);
  print_array("diag", p->diag, p->n);
  print_array("col", p->col, p->ptr[p->n] + 1);
}
