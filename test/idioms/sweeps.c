// Relaxation sweeps: directions, carried scalars, exits and guards.
//
// RUN: %build-both
// RUN: %compare-by-line | FileCheck %s

#include "../Inputs/grid.h"
#include <assert.h>
#include <math.h>
#include <string.h>

KERNEL void start_stop_step(const Matrix *A, const double *b, double *x,
                            int start, int stop, int step) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = start; i != stop; i += step) {
    double sum = 0, diagonal = 0;
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      if (A->col[p] == i)
        diagonal = A->val[p];
      else
        sum += A->val[p] * x[A->col[p]];
    if (diagonal != 0)
      x[i] = (b[i] - sum) / diagonal;
  }
}

KERNEL void either_direction(const Matrix *A, const double *b, double *x,
                             int forward) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int k = 0; k < A->n; k++) {
    int i = forward ? k : A->n - 1 - k;
    double sum = b[i];
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      sum -= A->val[p] * x[A->col[p]];
    x[i] += sum / A->val[A->diag[i]];
  }
}

KERNEL void either_comparison(const Matrix *A, const double *b, double *x,
                              int first, int last, int step) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = first; step > 0 ? i <= last : i >= last; i += step) {
    double sum = b[i];
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      sum -= A->val[p] * x[A->col[p]];
    x[i] += sum / A->val[A->diag[i]];
  }
}

KERNEL void marked_points(const Matrix *A, const int *marker, int points,
                          const double *l1, const double *b, double *x) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++)
    if ((points == 0 || marker[i] == points) &&
        (l1 ? l1[i] : A->val[A->diag[i]]) != 0) {
      double sum = b[i];
      for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
        sum -= A->val[p] * x[A->col[p]];
      x[i] += sum / (l1 ? l1[i] : A->val[A->diag[i]]);
    }
}

KERNEL double until_converged(const Matrix *A, const double *b, double *x) {
  double change;
  int sweeps = 0;
  do {
    change = 0;
    // CHECK: sweeps.c:[[@LINE+1]]: scheduled
    for (int i = 0; i < A->n; i++) {
      double sum = b[i];
      for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
        sum -= A->val[p] * x[A->col[p]];
      sum /= A->val[A->diag[i]];
      if (fabs(sum) > change)
        change = fabs(sum);
      x[i] += sum;
    }
  } while (change > 1e-6 && ++sweeps < 5);
  return change;
}

KERNEL int worst_row(const Matrix *A, const double *b, double *x) {
  double worst = 0;
  int where = -1, changed = 0;
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    double sum = b[i];
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      sum -= A->val[p] * x[A->col[p]];
    if (fabs(sum) > worst)
      worst = fabs(sum), where = i;
    changed += sum > 1e-3;
    x[i] += sum / A->val[A->diag[i]];
  }
  return where * 1000 + changed;
}

KERNEL long count_in_inner_loop(const Matrix *A, double *x) {
  long count = 0;
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    double sum = 1;
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      if (x[A->col[p]] > 0.2) {
        sum -= A->val[p] * x[A->col[p]];
        count++;
      }
    x[i] += sum / A->val[A->diag[i]];
  }
  return count;
}

typedef struct {
  Matrix A;
  double *x, omega, norm, flops;
  long entries;
  int rows;
} Solver;

KERNEL void counters_in_struct(Solver *s) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < s->A.n; i++) {
    double sum = 1;
    for (int p = s->A.ptr[i]; p < s->A.ptr[i + 1]; p++)
      sum -= s->A.val[p] * s->x[s->A.col[p]];
    s->x[i] += s->omega * sum / s->A.val[s->A.diag[i]];
    s->norm += sum * sum;
    s->flops += 2.0 * (s->A.ptr[i + 1] - s->A.ptr[i]);
    s->entries += s->A.ptr[i + 1] - s->A.ptr[i];
    s->rows++;
  }
}

int Rows, Ptr[200], Ind[2000], I, P;
double Coef[2000], *X, Norm, Sum;
static double Static[200];

KERNEL void global_arrays(void) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < Rows; i++) {
    double sum = 1;
    for (int p = Ptr[i]; p < Ptr[i + 1]; p++)
      sum -= Coef[p] * Static[Ind[p]];
    Static[i] += sum / 10;
  }
}

KERNEL void global_variables(void) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (I = 0; I < Rows; I++) {
    Sum = 1;
    for (P = Ptr[I]; P < Ptr[I + 1]; P++)
      Sum -= Coef[P] * X[Ind[P]];
    X[I] += Sum / 10;
    Norm += Sum * Sum;
  }
}

KERNEL int checked(const Matrix *A, double *x) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    double sum = 1;
    int found = -1;
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++) {
      assert(A->col[p] >= 0 && A->col[p] < A->n);
      if (A->col[p] == i)
        found = p;
      sum -= A->val[p] * x[A->col[p]];
    }
    if (found < 0)
      return -i;
    if (fabs(A->val[found]) < 1e-12) {
      fprintf(stderr, "small pivot in row %d\n", i);
      continue;
    }
    x[i] += sum / A->val[found];
    if (!isfinite(x[i]))
      goto diverged;
  }
  return 0;
diverged:
  return 1;
}

KERNEL void projected(const Matrix *A, const double *low, const int *friction,
                      double *x) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    double sum = 1;
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      sum -= A->val[p] * x[A->col[p]];
    double limit = friction[i] >= 0 ? x[friction[i]] : low[i];
    x[i] = fmin(fmax(x[i] + sum / 10, -limit), exp(limit));
  }
}

KERNEL void two_buffers(const Matrix *A, const double *old, double *x) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    double sum = 1;
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++) {
      int j = A->col[p];
      sum -= A->val[p] * (j < i ? x[j] : old[j]);
    }
    x[i] = sum / 10;
  }
}

KERNEL void binary_search(const Matrix *A, double *x) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    int low = A->ptr[i], high = A->ptr[i + 1];
    while (low < high) {
      int middle = (low + high) / 2;
      if (A->col[middle] < i)
        low = middle + 1;
      else
        high = middle;
    }
    double sum = x[i];
    for (int p = A->ptr[i]; p < low; p++)
      sum -= A->val[p] * x[A->col[p]];
    x[i] = sum / A->val[low];
  }
}

KERNEL void newton_in_each_row(const Matrix *A, double *x) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    double sum = 1, u = x[i], step;
    for (int p = A->ptr[i]; p < A->diag[i]; p++)
      sum -= A->val[p] * x[A->col[p]];
    do
      u -= step = (u * u * u + 9 * u - sum) / (3 * u * u + 9);
    while (fabs(step) > 1e-9);
    x[i] = u;
  }
}

typedef struct {
  double x, y, z;
  int fixed;
} Vertex;

KERNEL void smooth_mesh(const Matrix *A, Vertex *v) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    if (v[i].fixed)
      continue;
    Vertex sum = {0};
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++) {
      sum.x += v[A->col[p]].x;
      sum.y += v[A->col[p]].y;
      sum.z += v[A->col[p]].z;
    }
    int degree = A->ptr[i + 1] - A->ptr[i];
    v[i].x = sum.x / degree, v[i].y = sum.y / degree, v[i].z = sum.z / degree;
  }
}

KERNEL int labels(const Matrix *A, int *label) {
  int changed = 0;
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++)
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      if (label[A->col[p]] < label[i]) {
        label[i] = label[A->col[p]];
        changed = 1;
      }
  return changed;
}

KERNEL void constant_coefficients(int n, int (*next)[4], double *x) {
  // CHECK: sweeps.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < n; i++)
    x[i] = (x[next[i][0]] + x[next[i][1]] + x[next[i][2]] + x[next[i][3]]) / 4;
}

int main(void) {
  Matrix A = grid(All);
  int n = A.n;
  double *x = numbers(n), *b = numbers(n), r;
  int *marker = NEW(int, n), *friction = NEW(int, n), *label = NEW(int, n);
  Vertex *v = NEW(Vertex, n);
  for (int i = 0; i < n; i++) {
    marker[i] = i % 3 ? 1 : -1;
    friction[i] = i % 3 ? i - 1 : -1;
    label[i] = (i * 37 + 90) % n;
    v[i].x = b[i], v[i].y = i, v[i].fixed = i % 9 == 0;
  }
  RUN(start_stop_step(&A, b, x, 0, n, 1), x, n);
  RUN(start_stop_step(&A, b, x, n - 1, -1, -1), x, n);
  RUN(either_direction(&A, b, x, 0), x, n);
  RUN(either_direction(&A, b, x, 1), x, n);
  RUN(either_comparison(&A, b, x, 0, n - 1, 1), x, n);
  RUN(either_comparison(&A, b, x, n - 1, 0, -2), x, n);
  RUN(marked_points(&A, marker, 1, NULL, b, x), x, n);
  RUN(marked_points(&A, NULL, 0, b, b, x), x, n);
  x = numbers(n);
  RUN(r = until_converged(&A, b, x), &r, 1);
  RUN(r = worst_row(&A, b, x), &r, 1);
  RUN(r = count_in_inner_loop(&A, x), &r, 1);
  Solver s = {.A = A, .x = x, .omega = 1.2};
  RUN(counters_in_struct(&s), x, n);
  printf("%a %a %ld %d\n", s.norm, s.flops, s.entries, s.rows);
  Rows = n, X = x;
  memcpy(Ptr, A.ptr, (n + 1) * sizeof(int));
  memcpy(Ind, A.col, A.nnz * sizeof(int));
  memcpy(Coef, A.val, A.nnz * sizeof(double));
  RUN(global_arrays(), Static, n);
  RUN(global_variables(), x, n);
  printf("%a %a %d %d\n", Norm, Sum, I, P);
  RUN(checked(&A, x), x, n);
  RUN(projected(&A, b, friction, x), x, n);
  RUN(two_buffers(&A, b, x), x, n);
  RUN(binary_search(&A, x), x, n);
  RUN(newton_in_each_row(&A, x), x, n);
  RUN(smooth_mesh(&A, v), v, n);
  RUN(labels(&A, label), label, n);
  RUN(constant_coefficients(n, (void *)A.col, x), x, n);
  for (int sweep = 0; sweep < 3; sweep++) {
    double norm = 0;
    // CHECK: sweeps.c:[[@LINE+1]]: scheduled
    for (int i = 0; i < A.n; i++) {
      double sum = b[i];
      for (int p = A.ptr[i]; p < A.ptr[i + 1]; p++)
        sum -= A.val[p] * x[A.col[p]];
      x[i] += sum / A.val[A.diag[i]];
      norm += sum * sum;
    }
    printf("%a\n", sqrt(norm));
  }
}
