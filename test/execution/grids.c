// Grids with row pointers, run-time directions, colours, and periodic or clamped
// neighbours.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#include "../Inputs/harness.h"

enum { N = 48, P = 64 };
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// Later calls have a row twice, and then one row of u in f.
// CHECK-DAG: relax: calls=3 scheduled=1
KERNEL void relax(int n, double **u, double **f) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i][j] =
          0.2 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] + f[i][j]);
}

// CHECK-DAG: blend: calls=2 scheduled=1
KERNEL void blend(int n, double **u) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      u[i][j] = u[i][j] / 3 + i;
}

// CHECK-DAG: lines: calls=1 scheduled=1
KERNEL void lines(int n, double ***u, double *line) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++) {
      for (int k = 0; k < n; k++)
        line[k] = u[i][j][k] / 3;
      for (int k = 0; k < n; k++)
        u[i][j][k] += line[n - 1 - k];
    }
}

// Each row has two arrays, and a field that is no pointer.
struct Row {
  double *old;
  long length;
  double *new;
};

// CHECK-DAG: fields: calls=1 scheduled=1
KERNEL void fields(int n, const struct Row *rows) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      rows[i].new[j] = 0.5 * (rows[i - 1].new[j] + rows[i].old[j]);
}

// Four directions, and then a step of two.
// CHECK-DAG: sweep: calls=5 scheduled=4
KERNEL void sweep(int n, int i0, int i1, int di, int j0, int j1, int dj,
                  double *u) {
  for (int i = i0; i != i1; i += di)
    for (int j = j0; j != j1; j += dj)
      u[i * n + j] = 0.2 * (u[(i - 1) * n + j + 1] + u[(i + 1) * n + j] +
                            u[i * n + j - 1] + u[i * n + j + 1] + u[i * n + j - 2]);
}

// With a step of four, the neighbour is in the row before and needs more skew.
// CHECK-DAG: {{^}}diagonal: calls=2 scheduled=1
KERNEL void diagonal(int i0, int i1, int di, int n, double u[][P]) {
  for (int i = i0; i != i1; i += di)
    for (int j = 1; j < n; j++)
      u[i][j] = 0.3 * (u[i - 4][j + 4] + u[i][j - 1] + u[i][j]);
}

// CHECK-DAG: red_black: calls=2 scheduled=2
KERNEL void red_black(int n, int colour, double *u) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
      u[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                             u[i * n + j - 1] + u[i * n + j + 1]);
}

// A diagonal neighbour has the same colour.
KERNEL void red_black_diagonal(int n, int colour, double *u) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
      u[i * n + j] = 0.5 * (u[(i - 1) * n + j - 1] + u[(i + 1) * n + j]);
}

// CHECK-DAG: periodic: calls=1 scheduled=1
KERNEL void periodic(int n, double *u) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      u[i * n + j] = 0.25 * (u[(i + 1) % n * n + j] + u[(i - 1 + n) % n * n + j] +
                             u[i * n + (j + 1) % n] + u[i * n + (j ? j - 1 : n - 1)]);
}

// The shift is more than one turn in the second call.
// CHECK-DAG: rotate: calls=2 scheduled=1
KERNEL void rotate(int n, int shift, const double *u, double *v) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      v[(i + shift) % n * n + j] += u[i * n + j];
}

// CHECK-DAG: masked: calls=1 scheduled=1
KERNEL void masked(double (*u)[P], double (*v)[P]) {
  for (int i = 0; i < P; i++)
    for (int j = 0; j < P; j++)
      v[i][j] = u[(i - 1) & (P - 1)][j] - 0.3 * u[i][(j + 1) % P];
}

// CHECK-DAG: clamped: calls=1 scheduled=1
KERNEL void clamped(int n, double *u) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      u[i * n + j] = 0.3 * (u[MAX(i - 1, 0) * n + j] + u[MIN(i + 1, n - 1) * n + j] +
                            u[i * n + MIN(j + 1, n - 1)]);
}

// CHECK-DAG: restrict_to: calls=1 scheduled=1
KERNEL void restrict_to(int n, int fine, int coarse, int start, double *all) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      all[start + i * coarse + j] =
          0.5 * (all[2 * i * fine + 2 * j] + all[2 * i * fine + 2 * j + 1]);
}

// CHECK-DAG: symmetric: calls=2 scheduled=2
KERNEL void symmetric(int first, int end, int step, double u[][P]) {
  for (int i = first; i != end; i += step)
    for (int j = first; j != end; j += step)
      u[i][j] = 0.3 * (u[i - step][j] + u[i][j - step] + u[i + step][j]);
}

// The remainder is -1 at first. With one column, it is not what it divides.
// CHECK-DAG: wrapped: calls=2 scheduled=1
KERNEL void wrapped(int n, int m, double *u, double *v) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      v[i * m + j] = u[((i - 1) % n + n) % n * m + j] / u[i * m + (j - 1) % m + 1];
}

// CHECK-DAG: flat_check: calls=2 scheduled=1
KERNEL void flat_check(int n, int length, double *u) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (i * n + j >= length)
        printf("%a\n", u[i]);
      u[i * n + j] *= 1.1;
    }
}

// LLVM masks the number of the row, as it knows the low bits of the product.
// CHECK-DAG: padded: calls=1 scheduled=1
KERNEL void padded(int n, double *u, double *v) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += u[i * P + j] * u[j];
    v[i] = sum;
  }
}

// The check fails in the second call.
// CHECK-DAG: checked: calls=2 scheduled=1
KERNEL void checked(int n, int limit, double *u) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (i + j > limit)
        printf("%a\n", u[i]);
      u[i * n + j] *= 1.1;
    }
}

SETUP double **rowsOf(double *all, int count) {
  double **rows = NEW(double *, count);
  for (int i = 0; i < count; i++)
    rows[i] = all + i * 7 % count * N;
  return rows;
}

#define TRY(Statement) RUN(Statement, u, 2 * P * P)

int main(void) {
  double *u = numbers(2 * P * P), *v = u + P * P;
  double **a = rowsOf(u, N), **b = rowsOf(v, N);
  struct Row *rows = NEW(struct Row, N);
  for (int i = 0; i < N; i++)
    rows[i] = (struct Row){a[i], -1, b[i]};
  TRY(fields(N, rows));
  TRY(relax(N, a, b));
  b[30] = a[9];
  TRY(relax(N, a, b));
  a[5] = a[20];
  TRY(relax(N, a, rowsOf(v, N)));
  TRY(blend(N, b = rowsOf(u, N)));
  for (int i = 0; i < N / 2; i++)
    b[i] = b[N - 1 - i];
  TRY(blend(N, b));
  double ***planes = NEW(double **, N), **all = rowsOf(u, 3 * N);
  for (int i = 0; i < N; i++)
    planes[i] = all + 3 * i;
  TRY(lines(N, planes, numbers(N)));

  TRY(sweep(N, 1, N - 1, 1, 2, N - 1, 1, u));
  TRY(sweep(N, N - 2, 0, -1, 2, N - 1, 1, u));
  TRY(sweep(N, 1, N - 1, 1, N - 2, 1, -1, u));
  TRY(sweep(N, N - 2, 0, -1, N - 2, 1, -1, u));
  TRY(sweep(N, 1, N - 1, 1, 2, N - 2, 2, u));
  TRY(diagonal(8, N, 1, N, (void *)u));
  TRY(diagonal(8, 2 * N, 4, N, (void *)u));
  TRY(red_black(N, 0, u));
  TRY(red_black(N - 1, 1, u));
  TRY(red_black_diagonal(N, 1, u));
  TRY(periodic(N, u));
  TRY(rotate(N, 5, u, v));
  TRY(rotate(N, 2 * N + 5, u, v));
  TRY(masked((void *)u, (void *)v));
  TRY(clamped(N, u));
  TRY(restrict_to(N / 2, N, N / 2, N * N, u));
  TRY(symmetric(1, N, 1, (void *)u));
  TRY(symmetric(N, 0, -1, (void *)u));
  TRY(wrapped(N, N, u, v));
  TRY(wrapped(N, 1, u, v));
  TRY(flat_check(N, N * N, u));
  TRY(flat_check(N, N * N - 1, u));
  TRY(padded(N, u, v));
  TRY(checked(N, 2 * N, u));
  TRY(checked(N, 2 * N - 3, u));
}
