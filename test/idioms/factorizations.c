// Incomplete factorizations, with and without work arrays.
//
// RUN: %build-both
// RUN: %compare-by-line | FileCheck %s

#include "../Inputs/grid.h"
#include <math.h>
#include <string.h>

// The work row is zeroed before it is used, and never afterwards.
KERNEL void ilu_dense_row(const Matrix *A, double *lu, double *row) {
  // CHECK: factorizations.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      row[A->col[p]] = A->val[p];
    for (int p = A->ptr[i]; p < A->diag[i]; p++) {
      int k = A->col[p];
      if (row[k] == 0)
        continue;
      double factor = row[k] *= lu[A->diag[k]];
      for (int q = A->diag[k] + 1; q < A->ptr[k + 1]; q++)
        row[A->col[q]] -= factor * lu[q];
    }
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      lu[p] = row[A->col[p]];
    lu[A->diag[i]] = 1 / lu[A->diag[i]];
  }
}

KERNEL void ilu_pointer_marker(Matrix *A, double **entry) {
  // CHECK: factorizations.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      entry[A->col[p]] = &A->val[p];
    for (int p = A->ptr[i]; p < A->diag[i]; p++) {
      int k = A->col[p];
      double factor = A->val[p] /= A->val[A->diag[k]];
      for (int q = A->diag[k] + 1; q < A->ptr[k + 1]; q++)
        if (entry[A->col[q]])
          *entry[A->col[q]] -= factor * A->val[q];
    }
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      entry[A->col[p]] = NULL;
  }
}

static int find(const Matrix *A, int i, int j) {
  for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
    if (A->col[p] == j)
      return p;
  return -1;
}

KERNEL void ilu_search(Matrix *A) {
  // CHECK: factorizations.c:[[@LINE+1]]: scheduled
  for (int i = 1; i < A->n; i++)
    for (int p = A->ptr[i]; A->col[p] < i; p++) {
      int k = A->col[p];
      A->val[p] /= A->val[find(A, k, k)];
      for (int q = p + 1; q < A->ptr[i + 1]; q++) {
        int at = find(A, k, A->col[q]);
        if (at >= 0)
          A->val[q] -= A->val[p] * A->val[at];
      }
    }
}

KERNEL void ilu_modified(Matrix *A, int *where, double omega) {
  // CHECK: factorizations.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    double dropped = 0;
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      where[A->col[p]] = p;
    for (int p = A->ptr[i]; p < A->diag[i]; p++) {
      int k = A->col[p];
      double factor = A->val[p] /= A->val[A->diag[k]];
      for (int q = A->diag[k] + 1; q < A->ptr[k + 1]; q++) {
        int at = where[A->col[q]];
        if (at >= 0)
          A->val[at] -= factor * A->val[q];
        else
          dropped += factor * A->val[q];
      }
    }
    A->val[A->diag[i]] -= omega * dropped;
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      where[A->col[p]] = -1;
  }
}

KERNEL void diagonal_ilu(const Matrix *A, double *d) {
  // CHECK: factorizations.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    d[i] = A->val[A->diag[i]];
    for (int p = A->ptr[i]; p < A->diag[i]; p++)
      d[i] -= A->val[p] * A->val[find(A, A->col[p], i)] / d[A->col[p]];
  }
}

KERNEL int cholesky_shifted(Matrix *L) {
  int shifts = 0;
  // CHECK: factorizations.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < L->n; i++)
    for (int p = L->ptr[i]; p < L->ptr[i + 1]; p++) {
      int k = L->col[p], a = L->ptr[i], b = L->ptr[k];
      double s = L->val[p];
      while (a < p && b < L->ptr[k + 1] - 1) {
        int ca = L->col[a], cb = L->col[b];
        if (ca == cb)
          s -= L->val[a] * L->val[b];
        a += ca <= cb, b += cb <= ca;
      }
      if (k < i)
        L->val[p] = s / L->val[L->ptr[k + 1] - 1];
      else if (s > 9)
        L->val[p] = sqrt(s);
      else
        L->val[p] = 3, shifts++;
    }
  return shifts;
}

// The pattern is fixed, and the work column is zeroed as it is read.
KERNEL void refactor(const Matrix *A, double *lu, double *work) {
  // CHECK: factorizations.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < A->n; i++) {
    for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
      work[A->col[p]] = A->val[p];
    for (int p = A->ptr[i]; p < A->diag[i]; p++) {
      int k = A->col[p];
      double factor = lu[p] = work[k] / lu[A->diag[k]];
      work[k] = 0;
      for (int q = A->diag[k] + 1; q < A->ptr[k + 1]; q++)
        work[A->col[q]] -= factor * lu[q];
    }
    for (int p = A->diag[i]; p < A->ptr[i + 1]; p++) {
      lu[p] = work[A->col[p]];
      work[A->col[p]] = 0;
    }
  }
}

// Dense blocks of seven rows have no fill.
static Matrix blocks(int n) {
  Matrix A = {
      n, 0, NEW(int, n + 1), NEW(int, 7 * n), NEW(int, n), numbers(7 * n)};
  for (int i = 0; i < n; A.ptr[++i] = A.nnz)
    for (int j = i - i % 7; j < i - i % 7 + 7; A.col[A.nnz++] = j++)
      if (j == i)
        A.val[A.diag[i] = A.nnz] += 9;
  return A;
}

int main(void) {
  Matrix A = grid(All), L = grid(Lower), B = blocks(140);
  int n = A.n, r, *where = NEW(int, n);
  double *lu = NEW(double, A.nnz), *work = NEW(double, n);
  memset(where, -1, n * sizeof *where);
  RUN(refactor(&B, lu, work), lu, B.nnz);
  RUN(ilu_dense_row(&A, lu, work), lu, A.nnz);
  show("work", work, n * sizeof *work);
  RUN(ilu_pointer_marker(&A, NEW(double *, n)), A.val, A.nnz);
  RUN(ilu_search(&A), A.val, A.nnz);
  RUN(ilu_modified(&A, where, 0.9), A.val, A.nnz);
  RUN(diagonal_ilu(&A, work), work, n);
  RUN(r = cholesky_shifted(&L), L.val, L.nnz);
  printf("%d\n", r);
}
