// Sweeps over unusual layouts, and from outside linear algebra.
//
// RUN: %build-both
// RUN: %compare-by-line | FileCheck %s

#include "../Inputs/grid.h"
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <string.h>

KERNEL void one_based(int n, const int *ia, const int *ja, const double *a,
                      double *x) {
  --ia, --ja, --a, --x;
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int i = 1; i <= n; ++i) {
    double t = x[i];
    for (int k = ia[i] + 1; k <= ia[i + 1]; ++k)
      t -= a[k] * x[ja[k] + 1];
    x[i] = t;
  }
}

KERNEL void by_reference(const int *n, const int *ptr, const int *col,
                         const double *val, const double *omega, double *x) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < *n; i++)
    for (int p = ptr[i]; p < ptr[i + 1]; p++)
      x[i] -= *omega * val[p] * x[col[p]];
}

KERNEL void relative_columns(int n, const unsigned char *length,
                             const signed char *offset, const double *val,
                             double *x) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (double *end = x + n; x != end; x++)
    for (int k = *length++; k > 0; k--)
      *x -= *val++ * x[*offset++];
}

KERNEL void sentinels(int n, const int *col, const double *val, double *x) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < n; i++) {
    double s = x[i];
    for (int j; (j = *col++) >= 0;)
      s -= *val++ * x[j];
    x[i] = s;
  }
}

// One array holds the row pointers and then the columns.
KERNEL void modified_rows(const int *ija, const double *sa, double *x) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < ija[0] - 1; i++) {
    for (int k = ija[i]; k < ija[i + 1]; k++)
      x[i] -= sa[k] * x[ija[k]];
    x[i] /= sa[i];
  }
}

KERNEL void symmetric_half(const Matrix *U, double *x, double *t) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < U->n; i++) {
    double s = t[i];
    for (int p = U->ptr[i] + 1; p < U->ptr[i + 1]; p++)
      s -= U->val[p] * x[U->col[p]];
    x[i] = s / U->val[U->ptr[i]];
    for (int p = U->ptr[i] + 1; p < U->ptr[i + 1]; p++)
      t[U->col[p]] -= U->val[p] * x[i];
  }
}

KERNEL void strided(const Matrix *L, double *x, long incx) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < L->n; i++)
    for (int p = L->ptr[i]; p < L->diag[i]; p++)
      x[i * incx] -= L->val[p] * x[L->col[p] * incx];
}

KERNEL void pivoted(const Matrix *A, const int *pivot, double *x) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int j = 0; j < A->n; j++) {
    double t = x[pivot[j]];
    x[pivot[j]] = x[j];
    x[j] = t;
    for (int p = A->diag[j] + 1; p < A->ptr[j + 1]; p++)
      x[A->col[p]] -= A->val[p] * t;
  }
}

KERNEL void tree(int n, const int *parent, double *d, double *b) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int i = n - 1; i > 0; i--) {
    double f = 0.1 / d[i];
    d[parent[i]] -= f * 0.1;
    b[parent[i]] -= f * b[i];
  }
}

KERNEL void springs(int count, const int (*ends)[2], float (*p)[3]) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int c = 0; c < count; c++) {
    float *a = p[ends[c][0]], *b = p[ends[c][1]], d[3], len = 0;
    for (int k = 0; k < 3; k++)
      d[k] = a[k] - b[k], len += d[k] * d[k];
    if ((len = sqrtf(len)) < 1e-6f)
      continue;
    for (int k = 0; k < 3; k++)
      a[k] -= d[k] * (len - 1) / len / 2, b[k] += d[k] * (len - 1) / len / 2;
  }
}

KERNEL void coordinate_descent(const Matrix *A, double *w, double *r) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int j = 0; j < A->n; j++) {
    double g = 0, h = 0;
    for (int p = A->ptr[j]; p < A->ptr[j + 1]; p++)
      g += A->val[p] * r[A->col[p]], h += A->val[p] * A->val[p];
    double z = w[j] + g / h, next = copysign(fmax(fabs(z) - 0.1, 0), z),
           d = next - w[j];
    if (d == 0)
      continue;
    w[j] = next;
    for (int p = A->ptr[j]; p < A->ptr[j + 1]; p++)
      r[A->col[p]] -= d * A->val[p];
  }
}

KERNEL void right_looking(Matrix *U) {
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int k = 0; k < U->n; k++) {
    double d = U->val[U->ptr[k]] = sqrt(U->val[U->ptr[k]]);
    for (int p = U->ptr[k] + 1; p < U->ptr[k + 1]; p++)
      U->val[p] /= d;
    for (int p = U->ptr[k] + 1; p < U->ptr[k + 1]; p++) {
      int j = U->col[p];
      for (int q = U->ptr[j], r = p; q < U->ptr[j + 1] && r < U->ptr[k + 1];)
        if (U->col[q] == U->col[r])
          U->val[q++] -= U->val[p] * U->val[r++];
        else if (U->col[q] < U->col[r])
          q++;
        else
          r++;
    }
  }
}

// The logarithm sets errno and raises a flag.
KERNEL double compensated(const Matrix *A, double *x) {
  double sum = 0, lost = 0;
  // CHECK: layouts.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    for (int p = A->ptr[i]; p < A->diag[i]; p++)
      x[i] -= A->val[p] * x[A->col[p]];
    double y = log(x[i] - 3) > 0 ? x[i] - lost : 0, t = sum + y;
    lost = t - sum - y, sum = t;
  }
  return sum;
}

int main(void) {
  Matrix A = grid(All), U = grid(Upper), S = grid(Below);
  int n = A.n;
  double *x = numbers(3 * n), *b = numbers(3 * n), r = 0.3;
  unsigned char *length = NEW(unsigned char, n);
  signed char *offset = NEW(signed char, S.nnz);
  int *ended = NEW(int, S.nnz + n), *ija = NEW(int, S.nnz + n + 1);
  int *parent = NEW(int, n), *pivot = NEW(int, n);
  int (*ends)[2] = calloc(S.nnz, sizeof *ends);
  for (int i = 0; i < n; i++) {
    length[i] = S.ptr[i + 1] - S.ptr[i];
    parent[i] = i / 3;
    pivot[i] = i + 2 < n ? i + i % 3 : i;
    for (int p = S.ptr[i]; p < S.ptr[i + 1]; p++) {
      offset[p] = S.col[p] - i;
      ends[p][0] = i;
      ends[p][1] = ended[p + i] = ija[n + 1 + p] = S.col[p];
    }
    ended[S.ptr[i + 1] + i] = -1;
    ija[i + 1] = n + 1 + S.ptr[i + 1];
  }
  ija[0] = n + 1;
  RUN(one_based(n, S.ptr, S.col, S.val, x), x, n);
  RUN(by_reference(&n, S.ptr, S.col, S.val, &r, x), x, n);
  RUN(by_reference(&n, S.ptr, S.col, S.val, &x[40], x), x, n);
  x = numbers(3 * n);
  RUN(relative_columns(n, length, offset, S.val, x), x, n);
  RUN(sentinels(n, ended, S.val, x), x, n);
  RUN(modified_rows(ija, numbers(S.nnz + n + 1), x), x, n);
  RUN(symmetric_half(&U, x, b), x, n);
  RUN(symmetric_half(&U, x, x), x, n);
  RUN(symmetric_half(&U, x, x + 3), x, 2 * n);
  RUN(strided(&A, x, 2), x, 2 * n);
  RUN(strided(&A, x + n, -1), x, 2 * n);
  RUN(pivoted(&A, pivot, x), x, n);
  RUN(tree(n, parent, b, x), x, n);
  CONVERT(float, points, b, 3 * n);
  RUN(springs(S.nnz, ends, (void *)points), points, 3 * n);
  RUN(coordinate_descent(&A, x, b), b, n);
  RUN(right_looking(&U), U.val, U.nnz);
  x = numbers(n);
  errno = 0;
  feclearexcept(FE_ALL_EXCEPT);
  RUN(r = compensated(&A, x), &r, 1);
  printf("%d %d\n", errno, fetestexcept(FE_ALL_EXCEPT));
}
