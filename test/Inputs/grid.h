//===- grid.h - The matrices that the sparse tests work on ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Diagonally dominant stencils on a square grid, with sorted rows.
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_INPUTS_GRID_H
#define SPWAVE_TEST_INPUTS_GRID_H

// NOLINTBEGIN: this header is C.
#include "harness.h"

typedef struct {
  int n, nnz;
  int *ptr, *col, *diag;
  double *val;
} Matrix;

enum Part { Below = 1, Diagonal = 2, Above = 4, Lower = 3, Upper = 6, All = 7 };

/// Fills the arrays of A with Parts of a stencil of 5 or 9 points.
SETUP void assemble(Matrix *A, int Width, int Points, int Parts) {
  A->n = Width * Width;
  A->nnz = 0;
  for (int I = 0; I < A->n; A->ptr[++I] = A->nnz)
    for (int K = 0; K < 9; ++K) {
      int X = I % Width + K % 3 - 1, Y = I / Width + K / 3 - 1;
      int Own = K < 4 ? Below : K == 4 ? Diagonal : Above;
      int IsCorner = K % 2 == 0 && Own != Diagonal;
      if (Own == Diagonal)
        A->diag[I] = A->nnz;
      if (X < 0 || X >= Width || Y < 0 || Y >= Width || !(Parts & Own) ||
          (IsCorner && Points == 5))
        continue;
      A->col[A->nnz] = Y * Width + X;
      A->val[A->nnz] = (Own == Diagonal ? 2 * Points - 1 : -1) * noise(A->nnz);
      ++A->nnz;
    }
}

/// Parts of a nine-point matrix, in new arrays.
SETUP Matrix grid(int Parts) {
  enum { Width = 13, Rows = Width * Width, Most = 9 * Rows };
  Matrix A = {0,
              0,
              NEW(int, Rows + 1),
              NEW(int, Most),
              NEW(int, Rows),
              NEW(double, Most)};
  assemble(&A, Width, 9, Parts);
  return A;
}

enum { Side = 12, N = Side * Side };

static int Rowptr[N + 1], Diag[N], Col[5 * N];
static double Val[5 * N];

/// Puts a five-point matrix in the arrays above. A sweep over it has one level
/// for each antidiagonal of the grid: 2 * Side - 1, which is 23.
SETUP void makeGrid(void) {
  Matrix A = {0, 0, Rowptr, Col, Diag, Val};
  assemble(&A, Side, 5, All);
}

SETUP void fill(double *Vector, int Seed) {
  for (int I = 0; I < N; ++I)
    Vector[I] = noise(Seed + I);
}

/// A nine-point matrix. For a Width of 64, its values take 288,800 bytes, its
/// indices 160,788, and a vector 32,768.
SETUP Matrix largeGrid(int Width) {
  int Rows = Width * Width;
  Matrix A = {0,
              0,
              NEW(int, Rows + 1),
              NEW(int, 9 * Rows),
              NEW(int, Rows),
              NEW(double, 9 * Rows)};
  assemble(&A, Width, 9, All);
  return A;
}
// NOLINTEND

#endif // SPWAVE_TEST_INPUTS_GRID_H
