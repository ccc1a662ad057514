// The matrix and the output of the C and C++ tests.
#ifndef SPWAVE_TEST_IDIOMS_INPUTS_GRID_H
#define SPWAVE_TEST_IDIOMS_INPUTS_GRID_H

// NOLINTBEGIN: this header is C.
#include <stdio.h>
#include <stdlib.h>

// The report then names the function that a loop was written in.
#define KERNEL __attribute__((noinline))
#define NEW(Type, Count) ((Type *)calloc(Count, sizeof(Type)))
// Makes Name a new array with the values of another, in a new type.
#define CONVERT(Type, Name, From, Count)                                       \
  Type *Name = NEW(Type, Count);                                               \
  for (int Index = 0; Index < (Count); Index++)                                \
  Name[Index] = (From)[Index]

typedef struct {
  int n, nnz;
  int *ptr, *col, *diag;
  double *val;
} Matrix;

enum Part { Below = 1, Diagonal = 2, Above = 4, Lower = 3, Upper = 6, All = 7 };

// Parts of a diagonally dominant nine-point stencil, with sorted columns.
KERNEL static Matrix grid(int Parts) {
  static volatile int Width = 13;
  int W = Width, N = W * W;
  Matrix A = {
      N, 0, NEW(int, N + 1), NEW(int, 9 * N), NEW(int, N), NEW(double, 9 * N)};
  for (int I = 0; I < N; A.ptr[++I] = A.nnz)
    for (int K = 0; K < 9; K++) {
      int X = I % W + K % 3 - 1, Y = I / W + K / 3 - 1, J = Y * W + X;
      if (K == 4)
        A.diag[I] = A.nnz;
      if (X < 0 || X >= W || Y < 0 || Y >= W ||
          !(Parts & (K < 4    ? Below
                     : K == 4 ? Diagonal
                              : Above)))
        continue;
      A.col[A.nnz] = J;
      A.val[A.nnz++] = K == 4 ? 9 + I % 3 : -1 / (1.1 + (I + J) % 7);
    }
  return A;
}

KERNEL static double *numbers(int Count) {
  double *X = NEW(double, Count);
  for (int I = 0; I < Count; I++)
    X[I] = 0.5 + 1.0 / (1 + I * 7 % 31);
  return X;
}

KERNEL static void show(const char *Label, const void *Data, size_t Bytes) {
  unsigned long Hash = 0;
  for (size_t I = 0; I < Bytes; I++)
    Hash = Hash * 1000003 + ((const unsigned char *)Data)[I];
  printf("%s %lx\n", Label, Hash);
}

// Runs a statement, and prints a hash of Count elements of its result.
#define RUN(Statement, Result, Count)                                          \
  (Statement, show(#Statement, Result, (Count) * sizeof *(Result)))
// NOLINTEND

#endif // SPWAVE_TEST_IDIOMS_INPUTS_GRID_H
