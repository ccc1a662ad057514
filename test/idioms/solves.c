// Triangular solves: storage formats, index types and loop forms.
//
// RUN: %build-both
// RUN: %compare-by-line | FileCheck %s

#include "../Inputs/grid.h"
#include <stdint.h>
#include <string.h>

KERNEL int column_lower(const Matrix *L, double *x) {
  if (!L || !x)
    return 0;
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int j = 0; j < L->n; j++) {
    x[j] /= L->val[L->ptr[j]];
    for (int p = L->ptr[j] + 1; p < L->ptr[j + 1]; p++)
      x[L->col[p]] -= L->val[p] * x[j];
  }
  return 1;
}

KERNEL void column_lower_transposed(const Matrix *L, double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int j = L->n - 1; j >= 0; j--) {
    for (int p = L->ptr[j] + 1; p < L->ptr[j + 1]; p++)
      x[j] -= L->val[p] * x[L->col[p]];
    x[j] /= L->val[L->ptr[j]];
  }
}

KERNEL void column_upper(const Matrix *U, double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int j = U->n - 1; j >= 0; j--) {
    x[j] /= U->val[U->ptr[j + 1] - 1];
    for (int p = U->ptr[j]; p < U->ptr[j + 1] - 1; p++)
      x[U->col[p]] -= U->val[p] * x[j];
  }
}

KERNEL void unsigned_countdown(size_t n, const size_t *ptr, const size_t *col,
                               const double *val, double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (size_t i = n; i-- > 0;) {
    double s = x[i];
    for (size_t p = ptr[i + 1]; --p > ptr[i];)
      s -= val[p] * x[col[p]];
    x[i] = s / val[ptr[i]];
  }
}

KERNEL void unsigned_32(unsigned n, const unsigned *ptr, const unsigned *col,
                        const float *val, float *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (unsigned i = n - 1; i != -1u; --i) {
    float s = x[i];
    for (unsigned p = ptr[i] + 1; p != ptr[i + 1]; ++p)
      s -= val[p] * x[col[p]];
    x[i] = s / val[ptr[i]];
  }
}

KERNEL void narrow(uint16_t n, const uint16_t *ptr, const uint16_t *col,
                   const double *val, long double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (uint16_t i = 0; i < n; i++) {
    long double s = x[i];
    for (uint16_t p = ptr[i]; p < ptr[i + 1]; p++)
      s -= val[p] * x[col[p]];
    x[i] = s;
  }
}

KERNEL void complex_numbers(int64_t n, const int64_t *ptr, const int64_t *col,
                            const double _Complex *val, double _Complex *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int64_t i = 0; i < n; i++) {
    for (int64_t p = ptr[i]; p < ptr[i + 1] - 1; p++)
      x[i] -= val[p] * x[col[p]];
    x[i] /= val[ptr[i + 1] - 1];
  }
}

KERNEL void complex_floats(const Matrix *L, const float _Complex *val,
                           float _Complex *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < L->n; i++) {
    float _Complex s = x[i];
    for (int p = L->ptr[i]; p < L->diag[i]; p++)
      s -= val[p] * x[L->col[p]];
    x[i] = s / val[L->diag[i]];
  }
}

// Each column is its indices and then its values, in one buffer.
KERNEL void packed_columns(int n, const int *start, const int *length,
                           double *buffer, int nrhs, double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int k = 0; k < n; k++) {
    int len = length[k];
    int *rows = (int *)(buffer + start[k]);
    double *values = buffer + start[k] + (len * sizeof(int) + 7) / 8;
    double own[2] = {x[nrhs * k], x[nrhs * k + 1]};
    for (int p = 0; p < len; p++) {
      x[nrhs * rows[p]] -= values[p] * own[0];
      x[nrhs * rows[p] + 1] -= values[p] * own[1];
    }
  }
}

KERNEL void bumped_pointers(const Matrix *A, const int *perm, const double *b,
                            double *x) {
  const double *v = A->val;
  const int *idx = A->col;
  x[0] = b[*perm++];
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int i = 1; i < A->n; i++) {
    int nz = A->ptr[i + 1] - A->ptr[i];
    double sum = b[*perm++];
    while (nz--)
      sum -= *v++ * x[*idx++];
    x[i] = sum;
  }
}

KERNEL void unrolled_by_hand(const Matrix *A, const int *perm, double *t,
                             double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int i = A->n - 1; i >= 0; i--) {
    const double *v = A->val + A->diag[i] + 1;
    const int *idx = A->col + A->diag[i] + 1;
    int nz = A->ptr[i + 1] - A->diag[i] - 1;
    double sum = t[i];
    if (nz > 0) {
      switch (nz & 3) {
      case 3:
        sum -= *v++ * t[*idx++];
        __attribute__((fallthrough));
      case 2:
        sum -= *v++ * t[*idx++];
        __attribute__((fallthrough));
      case 1:
        sum -= *v++ * t[*idx++];
        nz -= nz & 3;
      }
      for (; nz > 0; v += 4, idx += 4, nz -= 4)
        sum -= v[0] * t[idx[0]] + v[1] * t[idx[1]] + v[2] * t[idx[2]] +
               v[3] * t[idx[3]];
    }
    x[perm[i]] = t[i] = sum / A->val[A->diag[i]];
  }
}

KERNEL void running_position(const Matrix *L, double *x) {
  int p = 0;
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < L->n; i++) {
    double s = x[i];
    while (L->col[p] != i)
      s -= L->val[p] * x[L->col[p]], p++;
    x[i] = s / L->val[p++];
  }
}

KERNEL void coordinates(int nnz, const int *row, const int *col,
                        const double *val, double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int k = 0; k < nnz; k++)
    if (row[k] == col[k])
      x[row[k]] /= val[k];
    else
      x[row[k]] -= val[k] * x[col[k]];
}

KERNEL void coordinates_by_row(int n, int nnz, const int *row, const int *col,
                               const double *val, double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int i = 0, k = 0; i < n; i++) {
    double s = x[i];
    for (; k < nnz && row[k] == i; k++)
      if (col[k] < i)
        s -= val[k] * x[col[k]];
    x[i] = s;
  }
}

KERNEL void ellpack(int n, int width, const int *col, const double *val,
                    double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < n; i++) {
    double s = x[i];
    for (int k = 0; k < width; k++) {
      int j = col[k * n + i];
      if (j < 0)
        break;
      s -= val[k * n + i] * x[j];
    }
    x[i] = s;
  }
}

KERNEL void diagonals(int n, int count, const int *offset, const double *val,
                      double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < n; i++) {
    double s = x[i];
    for (int d = 0; d < count; d++) {
      int j = i + offset[d];
      if (j >= 0 && j < n)
        s -= 0.1 * val[d * n + i] * x[j];
    }
    x[i] = s;
  }
}

KERNEL void skyline(int n, const int *ptr, const double *val, double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < n; i++) {
    int first = i - (ptr[i + 1] - ptr[i]);
    for (int p = ptr[i]; p < ptr[i + 1]; p++)
      x[i] -= val[p] * x[first++];
  }
}

KERNEL void blocks_with_outer_local(const Matrix *A, int bs, const double *val,
                                    double *x) {
  double s[8];
  int i, p, r, c;
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (i = 0; i < A->n; i++) {
    for (r = 0; r < bs; r++)
      s[r] = x[i * bs + r];
    for (p = A->ptr[i]; p < A->diag[i]; p++)
      for (r = 0; r < bs; r++)
        for (c = 0; c < bs; c++)
          s[r] -= 0.1 * val[(p * bs + r) * bs + c] * x[A->col[p] * bs + c];
    for (r = 0; r < bs; r++)
      x[i * bs + r] = s[r];
  }
}

KERNEL void supernodes(const Matrix *A, int count, const int *size, double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int node = 0, row = 0; node < count; node++) {
    switch (size[node]) {
    case 2:
      for (int p = A->ptr[row]; p < A->diag[row]; p++)
        x[row] -= A->val[p] * x[A->col[p]];
      row++;
      __attribute__((fallthrough));
    case 1:
      for (int p = A->ptr[row]; p < A->diag[row]; p++)
        x[row] -= A->val[p] * x[A->col[p]];
      row++;
      break;
    default:
      abort();
    }
  }
}

struct Entry {
  int col;
  double val;
  struct Entry *next;
};

KERNEL void linked_rows(int n, struct Entry **rows, double *x) {
  // CHECK: solves.c:[[@LINE+1]]: scheduled
  for (int i = 0; i < n; i++)
    for (const struct Entry *e = rows[i]; e; e = e->next)
      x[i] -= e->val * x[e->col];
}

int main(void) {
  Matrix A = grid(All), L = grid(Lower), U = grid(Upper), S = grid(Below);
  int n = A.n;
  double *x = numbers(3 * n), *b = numbers(9 * A.nnz);
  RUN(column_lower(&U, x), x, n);
  RUN(column_lower_transposed(&U, x), x, n);
  RUN(column_upper(&L, x), x, n);
  {
    CONVERT(size_t, ptr, U.ptr, n + 1);
    CONVERT(size_t, col, U.col, U.nnz);
    RUN(unsigned_countdown(n, ptr, col, U.val, x), x, n);
    CONVERT(float, val, U.val, U.nnz);
    CONVERT(float, y, b, n);
    RUN(unsigned_32(n, (unsigned *)U.ptr, (unsigned *)U.col, val, y), y, n);
  }
  {
    CONVERT(uint16_t, ptr, S.ptr, n + 1);
    CONVERT(uint16_t, col, S.col, S.nnz);
    CONVERT(long double, y, b, n);
    narrow(n, ptr, col, S.val, y);
    for (int i = 0; i < n; i++) // A hash would cover the padding.
      printf("%La\n", y[i]);
  }
  {
    CONVERT(int64_t, ptr, L.ptr, n + 1);
    CONVERT(int64_t, col, L.col, L.nnz);
    RUN(complex_numbers(n, ptr, col, (void *)b, (void *)x), x, 2 * n);
    CONVERT(float, val, b, 2 * L.nnz);
    CONVERT(float, y, b, 2 * n);
    RUN(complex_floats(&L, (void *)val, (void *)y), y, 2 * n);
  }
  int *perm = NEW(int, n), *row = NEW(int, L.nnz), *ell = NEW(int, 4 * n);
  int *start = NEW(int, n), *length = NEW(int, n), *sky = NEW(int, n + 1),
      *size = NEW(int, n);
  double *buffer = NEW(double, 8 * n);
  struct Entry **rows = NEW(struct Entry *, n);
  for (int i = 0; i < n; i++) {
    perm[i] = i * 5 % n;
    size[i] = 1 + i % 2;
    sky[i + 1] = sky[i] + i % 5;
    start[i] = 8 * i;
    length[i] = S.ptr[i + 1] - S.ptr[i];
    memcpy(buffer + 8 * i, S.col + S.ptr[i], length[i] * sizeof(int));
    memcpy(buffer + 8 * i + (length[i] + 1) / 2, S.val + S.ptr[i],
           length[i] * sizeof(double));
    for (int p = L.ptr[i]; p < L.ptr[i + 1]; p++)
      row[p] = i;
    for (int k = 0; k < 4; k++)
      ell[k * n + i] = k < length[i] ? S.col[S.ptr[i] + k] : -1;
    for (int p = S.ptr[i]; p < S.ptr[i + 1]; p++) {
      struct Entry *e = NEW(struct Entry, 1);
      *e = (struct Entry){S.col[p], S.val[p], rows[i]};
      rows[i] = e;
    }
  }
  RUN(packed_columns(n, start, length, buffer, 2, x), x, 2 * n);
  RUN(bumped_pointers(&S, perm, b, x), x, n);
  RUN(unrolled_by_hand(&A, perm, x + n, x), x, 2 * n);
  RUN(running_position(&L, x), x, n);
  RUN(coordinates(L.nnz, row, L.col, L.val, x), x, n);
  RUN(coordinates_by_row(n, L.nnz, row, L.col, L.val, x), x, n);
  RUN(ellpack(n, 4, ell, b, x), x, n);
  RUN(diagonals(n, 4, (int[]){-13, -2, 2, 13}, b, x), x, n);
  RUN(skyline(n, sky, b, x), x, n);
  RUN(blocks_with_outer_local(&A, 3, b, x), x, 3 * n);
  RUN(supernodes(&A, n / 2, size, x), x, n);
  RUN(linked_rows(n, rows, x), x, n);
}
