// Factorizations that find their own patterns, keep a dense work row, pack their
// indices among their values, or note a zero pivot and go on.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --check-prefix
//
// One inspection serves all calls, though each has new arrays with other
// contents. The last row is the original loop's.
// RUN: %compare ldl | %{says}=LDL
// LDL: ldl: calls=3 scheduled=3 inspections=1 inspector=traced
// LDL: ldl: pipelined=143
//
// RUN: %compare definite | %{says}=DEFINITE
// DEFINITE: definite: calls=3 scheduled=3 inspections=1
// DEFINITE: definite: pipelined=143
//
// A second pattern has a replay of its own.
// RUN: %compare ldl pattern | %{says}=PATTERN
// PATTERN: ldl: calls=3 scheduled=3 inspections=2
//
// Nor does a replay serve for other counts on entry, if the loop does not set them.
// RUN: %compare counts | %{says}=COUNTS
// COUNTS: counts: calls=3 scheduled=2
//
// RUN: %compare ldl singular | %{says}=SINGULAR
// RUN: %compare packed singular | %{says}=SINGULAR
// SINGULAR: calls=3 scheduled=2 inspections=1 {{.*}} the parallel run was undone
//
// RUN: %compare packed | %{says}=PACKED
// PACKED: packed: calls=3 scheduled=3 inspections=1
// PACKED: packed: pipelined=143
//
// RUN: %compare packed pattern | %{says}=INDICES
// INDICES: packed: calls=3 scheduled=3 inspections=2
//
// RUN: %compare packed overwritten | %{says}=OVERWRITTEN
// OVERWRITTEN: packed: calls=3 scheduled=2 {{.*}} may overwrite its own indices
//
// RUN: %compare packed dirty | %{says}=DIRTY
// DIRTY: packed: calls=3 scheduled=2 {{.*}} is not clean on entry
//
// RUN: %compare unsettled | %{says}=UNSETTLED
// UNSETTLED: unsettled: calls=3 scheduled=0 {{.*}} changes indices that one of its innermost
//
// RUN: %compare ilu | %{says}=ILU
// ILU: ilu: calls=3 scheduled=3 inspections=1

#include "../Inputs/grid.h"

#include <string.h>

enum { Calls = 3 };

typedef struct {
  int parent[N], start[N + 1], filled[N], mark[N], stack[N], row[N * N];
  double value[N * N], pivot[N], work[N];
} Factor;

static inline void repeatIf(int wanted, int *pair) {
  if (wanted)
    pair[1] = pair[0];
}

#define UP_LOOKING(name, FIRST, LAST, STOPS)                                   \
  KERNEL int name(int n, const int *parent, const int *start, int *filled,     \
                  int *mark, int *stack, int *row, double *value, double *d,   \
                  double *x) {                                                 \
    for (int k = 0; k < n; k++) {                                              \
      int top = n;                                                             \
      x[k] = 0, mark[k] = k, FIRST;                                            \
      for (int p = Rowptr[k]; p <= Diag[k]; p++) {                             \
        int depth = 0;                                                         \
        x[Col[p]] += Val[p];                                                   \
        for (int i = Col[p]; mark[i] != k; i = parent[i])                      \
          mark[i] = k, stack[depth++] = i;                                     \
        while (depth)                                                          \
          stack[--top] = stack[--depth];                                       \
      }                                                                        \
      d[k] = x[k], x[k] = 0;                                                   \
      for (; top < n; top++) {                                                 \
        int j = stack[top], slot = start[j] + filled[j]++;                     \
        double entry = x[j];                                                   \
        x[j] = 0;                                                              \
        for (int p = start[j]; p < slot; p++)                                  \
          x[row[p]] -= value[p] * entry;                                       \
        row[slot] = k, value[slot] = entry / d[j], LAST;                       \
        d[k] -= value[slot] * entry;                                           \
      }                                                                        \
      if (STOPS && d[k] == 0)                                                  \
        return k;                                                              \
    }                                                                          \
    return n;                                                                  \
  }
UP_LOOKING(ldl, filled[k] = 0, (void)0, 1)
UP_LOOKING(definite, filled[k] = 0, (void)0, 0)
UP_LOOKING(counts, (void)0, (void)0, 1)
UP_LOOKING(unsettled, filled[k] = 0, repeatIf(slot > start[j] + 1, row + start[j]), 1)

typedef struct {
  int rank, column;
} Status;

// Column j has its rows at lu + rows[j], and its values at lu + values[j].
KERNEL void packed(int n, const int *rows, const int *values, const int *length,
                   double *lu, double *x, Status *status) {
  for (int k = 0; k < n; k++) {
    for (int p = Rowptr[k]; p < Rowptr[k + 1]; p++)
      x[Col[p]] = Val[p];
    for (int j = k < Side ? 0 : k - Side; j < k; j++) {
      const int *own = (int *)(lu + rows[j]);
      double entry = x[j];
      x[j] = 0;
      for (int p = 0; p < length[j]; p++)
        x[own[p]] -= lu[values[j] + p] * entry;
    }
    double pivot = x[k];
    x[k] = 0;
    if (pivot == 0) {
      if (status->rank < 0)
        status->rank = k, status->column = Col[Diag[k]];
      pivot = 1;
    }
    const int *own = (int *)(lu + rows[k]);
    for (int p = 0; p < length[k]; p++)
      lu[values[k] + p] = x[own[p]] / pivot, x[own[p]] = 0;
  }
}

// It stores each diagonal's position for the later rows.
KERNEL void ilu(int n, int *diag, double *lu, int *marker) {
  for (int i = 0; i < n; i++) {
    int k = Rowptr[i];
    for (int p = k; p < Rowptr[i + 1]; p++)
      marker[Col[p]] = p;
    for (; Col[k] < i; k++) {
      double multiplier = lu[k] /= lu[diag[Col[k]]];
      for (int j = diag[Col[k]] + 1; j < Rowptr[Col[k] + 1]; j++)
        if (marker[Col[j]] != -1)
          lu[marker[Col[j]]] -= multiplier * lu[j];
    }
    diag[i] = k;
    for (int p = Rowptr[i]; p < Rowptr[i + 1]; p++)
      marker[Col[p]] = -1;
  }
}

SETUP void runUpLooking(const char *name, int call, int odd, const char *how) {
  static Factor factors[Calls];
  Factor *f = factors + call;
  for (int k = 0; k < N; k++) {
    f->parent[k] = k + 1, f->start[k + 1] = (k + 1) * N / 2;
    f->mark[k] = f->stack[k] = call, f->work[k] = noise(call + k);
  }
  if (odd && !strcmp(how, "pattern"))
    Col[Rowptr[70]] -= 5;

  if (odd && !strcmp(name, "counts"))
    f->filled[100] = 1, f->row[f->start[100]] = 100;
  __auto_type factor = !strcmp(name, "ldl")        ? ldl
                       : !strcmp(name, "definite") ? definite
                       : !strcmp(name, "counts")   ? counts
                                                   : unsettled;
  printf("%d\n", factor(N, f->parent, f->start, f->filled, f->mark, f->stack, f->row,
                        f->value, f->pivot, f->work));
  PRINT(f->filled), PRINT(f->mark), PRINT(f->stack), PRINT(f->row);
  PRINT(f->value), PRINT(f->pivot), PRINT(f->work);
}

SETUP void runPacked(int call, int odd, const char *how) {
  static int rows[N], values[N], length[N];
  static double work[N], buffers[Calls][2 * Side * N];
  double(*lu)[2 * Side * N] = buffers + call;
  Status status = {-1, -1};
  memset(work, 0, sizeof work);
  for (int k = 0; k < N; k++) {
    rows[k] = 2 * Side * k, values[k] = rows[k] + Side;
    // The first column's values, which are zero there, land on these rows.
    if (k == 50 && odd && !strcmp(how, "overwritten"))
      rows[k] = values[0] + 2;
    length[k] = k + Side < N ? Side : N - 1 - k;
    for (int p = 0; p < length[k]; p++)
      ((int *)(*lu + rows[k]))[p] = k + 1 + p;
  }
  int *some = (int *)(*lu + rows[60]);
  if (odd && !strcmp(how, "pattern"))
    some[0] = 62, some[1] = 61;
  if (odd && !strcmp(how, "dirty"))
    work[90] = 1;
  packed(N, rows, values, length, *lu, work, &status);
  printf("%d %d\n", status.rank, status.column);
  PRINT(*lu), PRINT(work);
}

SETUP void runIlu(int call) {
  static int diag[N], marker[N];
  memset(marker, -1, sizeof marker), memset(diag, call, sizeof diag);
  ilu(N, diag, Val, marker);
  PRINT(diag), PRINT(Val);
}

int main(int argc, char **argv) {
  const char *name = argv[1], *how = argv[argc - 1];
#pragma nounroll
  for (int call = 0; call < Calls; call++) {
    makeGrid();
    if (call == 2 && !strcmp(how, "singular"))
      Val[Diag[0]] = 0;
    if (!strcmp(name, "packed"))
      runPacked(call, call == 2, how);
    else if (!strcmp(name, "ilu"))
      runIlu(call);
    else
      runUpLooking(name, call, call == 2, how);
  }
}
