// Arrays that each iteration writes before it reads, and arrays that only look
// so. The contents of each are compared after the loop.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#include "../Inputs/harness.h"

enum { N = 40, M = 32 };
double Line[M], Last;
struct Solver {
  double work[M], result[N][M];
};

// It is private only while the second range lies within the first.
// CHECK-DAG: fluxes: calls=3 scheduled=2 {{.*}}what another has left
KERNEL void fluxes(int n, int m, int low, int high, int first, int end,
                   double *a, double *flux) {
  for (int i = 0; i < n; i++) {
    for (int j = low; j < high; j++)
      flux[j] = a[i * m + j] * a[i * m + j];
    for (int j = first; j < end; j++)
      flux[j] = a[i * m + j] -= 0.1 * flux[j + 1];
  }
}

// The parts that are never written are copied in.
// CHECK-DAG: with_border: calls=1 scheduled=1
KERNEL void with_border(int n, int m, double *a) {
  for (int i = 0; i < n; i++) {
    for (int j = 1; j < m - 1; j++)
      Line[j] = Last = a[i * m + j] / 3;
    for (int j = 1; j < m - 1; j++)
      a[i * m + j] = Line[j - 1] + Line[j + 1];
  }
}

// CHECK-DAG: member: calls=1 scheduled=1
KERNEL void member(int n, int m, const double *a, struct Solver *s) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      s->work[j] = a[i * m + j] * 3;
    for (int j = 0; j < m; j++)
      s->result[i][j] = s->work[m - 1 - j] + 1;
  }
}

// The last rows are masked out, so an earlier one leaves its values.
// CHECK-DAG: {{^}}masked: calls=1 scheduled=1
KERNEL void masked(int n, int m, const double *depth, double *a, double *work) {
  for (int i = 0; i < n; i++) {
    if (depth[i] > 1)
      continue;
    for (int j = 0; j < m; j++)
      work[j] = a[i * m + j] * depth[i];
    for (int j = 0; j < m; j++)
      a[i * m + j] += work[m - 1 - j];
  }
}

// A row that is masked out reads what the one before has left.
// CHECK-DAG: half_masked: calls=1 scheduled=0
KERNEL void half_masked(int n, int m, const double *depth, double *a,
                        double *work) {
  for (int i = 0; i < n; i++) {
    if (depth[i] <= 1)
      for (int j = 0; j < m; j++)
        work[j] = a[i * m + j] * depth[i];
    for (int j = 0; j < m; j++)
      a[i * m + j] += work[m - 1 - j];
  }
}

// The same, where both ways lead straight to the reads.
// CHECK-DAG: rejoined: calls=1 scheduled=0
KERNEL void rejoined(int n, const double *depth, double *a, double *work) {
  for (int i = 0; i < n; i++) {
    if (depth[i] <= 1)
      for (int j = 0; j < M; j++)
        work[j] = a[i * M + j] * depth[i];
    for (int j = 0; j < M; j++)
      a[i * M + j] += work[M - 1 - j] / (j + 1);
  }
}

// The table is a permutation in the first call, and no longer in the second.
// CHECK-DAG: permuted: calls=2 scheduled=1
KERNEL void permuted(int n, int m, const int *order, double *a, double *work) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      work[order[j]] = a[i * m + j] * 2;
    for (int j = 0; j < m; j++)
      work[j] = a[i * m + j] = work[j] / 3;
  }
}

KERNEL static void butterflies(int m, const double *weight, double *x) {
  for (int half = 1; half < m; half *= 2)
    for (int start = 0; start < m; start += 2 * half)
      for (int k = 0; k < half; k++) {
        double p = x[start + k], q = weight[half + k] * x[start + half + k];
        x[start + k] = 0.7 * (p + q);
        x[start + half + k] = 0.7 * (p - q);
      }
}

// The rows overlap in the second call.
// CHECK-DAG: transform_rows: calls=2 scheduled=1 {{.*}}share elements
KERNEL void transform_rows(int n, int m, int pitch, const double *weight,
                           double *a) {
  for (int i = 0; i < n; i++)
    butterflies(m, weight, a + i * pitch);
}

// The two grids are one in the second call, and shifted in the third.
// CHECK-DAG: transform_columns: calls=3 scheduled=2
KERNEL void transform_columns(int n, const double *weight, double (*in)[N],
                              double (*out)[N], double *work) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < M; j++)
      work[j] = in[j][i];
    butterflies(M, weight, work);
    for (int j = 0; j < M; j++)
      out[j][i] = work[j];
  }
}

// Rows depend on each other, so each step must fill the array for itself. With
// `fresh` short of `width`, some of it comes from the step before.
// CHECK-DAG: block_sweep: calls=2 scheduled=1
KERNEL void block_sweep(int n, int fresh, int width, double (*u)[N][4],
                        double *t) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      for (int k = 0; k < (j == 1 ? width : fresh); k++)
        t[k] = u[i - 1][j][k & 3] + u[i][j - 1][k & 3];
      for (int k = 0; k < 4; k++)
        u[i][j][k] = 0.3 * t[width - 1 - k];
    }
}

// CHECK-DAG: elements: calls=1 scheduled=1
KERNEL void elements(int n, int nodes, const int *node, const double *x,
                     double *y, double *local) {
  for (int e = 0; e < n; e++) {
    for (int k = 0; k < nodes; k++)
      local[k] = x[node[e * nodes + k]];
    for (int k = 0; k < nodes; k++)
      y[node[e * nodes + k]] += local[k] - local[k / 2];
  }
}

// The last iteration leaves before it fills the array.
KERNEL void stops_at_last(int n, int nodes, const int *node, double *y,
                          double *local) {
  for (int e = 0; e < n; e++) {
    if (y[e] < -1e30)
      return;
    for (int k = 0; k < nodes; k++)
      local[k] = node[e * nodes + k];
    y[e] += local[nodes - 1];
  }
}

#define BOTH(Statement) (RUN(Statement, a, 4 * N * N), SHOW(work, M))

int main(void) {
  double *a = numbers(4 * N * N), *b = numbers(N * M), *work = numbers(M);
  BOTH(fluxes(N, M, 0, M, 0, M - 1, a, work));
  BOTH(fluxes(N, M, 0, M / 2, M / 4, M - 1, a + 1, work));
  BOTH(fluxes(N, M, 0, M, 1, M - 2, a, work));
  Line[0] = Line[M - 1] = 0.25;
  BOTH(with_border(N, M, a));
  PRINT(Line), SHOW(&Last, 1);
  struct Solver *s = NEW(struct Solver, 1);
  RUN(member(N, M, a, s), s, 1);

  b[N - 1] = b[N - 2] = 2;
  for (int i = 1; i < N; i += 3)
    b[i] = 2;
  BOTH(masked(N, M, b, a, work));
  BOTH(half_masked(N, M, b, a, work));
  BOTH(rejoined(N, b, a, work));
  int *order = NEW(int, M);
  for (int j = 0; j < M; j++)
    order[j] = j * 5 % M;
  BOTH(permuted(N, M, order, a, work));
  order[3] = order[4];
  BOTH(permuted(N, M, order, a, work));

  BOTH(transform_rows(N, M, M, b, a));
  BOTH(transform_rows(N, M, M - 1, b, a));
  BOTH(transform_columns(N, b, (void *)a, (void *)(a + N * M), work));
  BOTH(transform_columns(N, b, (void *)a, (void *)a, work));
  BOTH(transform_columns(N, b, (void *)a, (void *)(a + 1), work));
  BOTH(block_sweep(N, 6, 6, (void *)a, work));
  BOTH(block_sweep(N, 4, 6, (void *)a, work));

  int *node = keys(200 * 3, N * M);
  BOTH(elements(200, 3, node, b, a, work));
  a[199] = -1e40;
  BOTH(stops_at_last(200, 3, node, a, work));
}
