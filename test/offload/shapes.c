// Each kind of item, and the ways in which a loop reaches its arrays.
//
// RUN: %build-offload
// RUN: %on-devices | FileCheck %s

#include "Inputs/sweep.h"

// CHECK: axpy: calls=2 device=2 levels=1 launches=2
KERNEL void axpy(int Count, double Factor, const double *X, double *Y) {
  for (int I = 0; I < Count; ++I)
    Y[I] += Factor * X[I];
}

// The device compares and stores the host's addresses.
// CHECK: bump: calls=1 device=1
KERNEL void bump(const double *X, const double *End, const double *Mark,
                 double *Y, const double **Where) {
  for (; X != End; ++X) {
    *Y++ = X < Mark ? *X * 3 : -*X;
    *Where++ = X;
  }
}

// CHECK: globals: calls=1 device=1 levels=22 launches=3
static double Solution[N];
KERNEL void globals(void) {
  for (int I = 0; I < N; ++I)
    for (int J = Rowptr[I]; J < Rowptr[I + 1]; ++J)
      Solution[I] -= Val[J] * Solution[Col[J]] / 64;
}

// Each row is shorter than the widest.
// CHECK: lower: calls=1 device=1 levels=1 launches=1
KERNEL void lower(int Rows, const double *Scale, double A[Rows][Rows]) {
  for (int I = 0; I < Rows; ++I)
    for (int J = 0; J < I; ++J)
      A[I][J] = A[I][J] * Scale[I] + J;
}

// CHECK: multiply: calls=1 device=1 levels=1 launches=3

// Every step of a row needs the sum that precedes it, even in place.
// CHECK: normalize: calls=2 device=2
KERNEL void normalize(int Rows, const double X[Rows][Rows], double Y[Rows][Rows]) {
  for (int I = 0; I < Rows; ++I) {
    double First = X[I][0];
    Y[I][0] = 1;
    for (int J = 1; J < Rows; ++J)
      Y[I][J] = X[I][J] / First;
  }
}

// The CPU adds the terms, in their order.
// CHECK: residual: calls=1 device=1
KERNEL double residual(Matrix A, const double *X, double *R) {
  double Squares = 0;
  for (int I = 0; I < A.n; ++I) {
    double Sum = 1;
    for (int J = A.ptr[I]; J < A.ptr[I + 1]; ++J)
      Sum -= A.val[J] * X[A.col[J]];
    R[I] = Sum;
    Squares += Sum * Sum;
  }
  return Squares;
}

// Rows and vectors lie among each other, which does not make the tape stale.
// CHECK: rowByRow: calls=3 device=3 levels=1 launches=5
KERNEL void rowByRow(int Count, const int *Length, int **Index, double **Value,
                     const double *X, double *Y) {
  for (int I = 0; I < Count; ++I) {
    double Sum = 0;
    for (int J = 0; J < Length[I]; ++J)
      Sum += Value[I][J] * X[Index[I][J]];
    Y[I] = Sum;
  }
}

// CHECK: rows: calls=1 device=1
KERNEL void rows(int Count, double **In, double **Out) {
  for (int I = 1; I < Count - 1; ++I)
    for (int J = 0; J < Count; ++J)
      Out[I][J] = In[I - 1][J] * In[I + 1][J];
}

// A step needs the next one of the row above.
// CHECK: skewed: calls=1 device=1
KERNEL void skewed(int Rows, double A[Rows][Rows]) {
  for (int I = 1; I < Rows; ++I)
    for (int J = 1; J < Rows - 1; ++J)
      A[I][J] = 0.499 * (A[I - 1][J + 1] + A[I][J - 1]);
}

// A narrow run of hyperplanes, 17 wide ones, and another narrow run.
// CHECK: sor: calls=1 device=1 levels=1041 launches=19
KERNEL void sor(int Rows, double A[Rows][Rows]) {
  for (int I = 1; I < Rows; ++I)
    for (int J = 1; J < Rows; ++J)
      A[I][J] = 0.499 * (A[I - 1][J] + A[I][J - 1]);
}

// All levels share a launch, and the tape takes two. The second call is in place.
// CHECK: sweep: calls=2 device=2 levels=189 launches=4

SETUP double **table(int Count) {
  double **Rows = NEW(double *, Count);
  for (int I = 0; I < Count; ++I)
    Rows[I] = numbers(Count + I) + I;
  return Rows;
}

SETUP int **indexTable(int Count) {
  int **Rows = NEW(int *, Count);
  for (int I = 0; I < Count; ++I)
    Rows[I] = keys(Count, I + 1);
  return Rows;
}

SETUP void measureFrom(const double *Start, const double **Where, int Count) {
  for (int I = 0; I < Count; ++I)
    if (Where[I] != Start + I)
      puts("a pointer is wrong");
}

int main(void) {
  enum { Count = 5000, Few = 40, Many = 522 };
  double *X = numbers(Count), *Y = numbers(Count);
  RUN(axpy(Count, 0.3, X, Y), Y, Count);
  RUN(axpy(Count, 0.3, Y, Y), Y, Count);
  const double **Where = NEW(const double *, Count);
  RUN(bump(X, X + Count, X + 77, Y, Where), Y, Count);
  measureFrom(X, Where, Count);

  makeGrid();
  fill(Solution, 1);
  RUN(globals(), Solution, N);

  double *Square = numbers(Many * Many), *Other = numbers(Few * Few);
  RUN(lower(Few, X, (void *)Square), Square, Few * Few);
  RUN(normalize(Few, (void *)Square, (void *)Other), Other, Few * Few);
  RUN(normalize(Few, (void *)Square, (void *)Square), Square, Few * Few);
  RUN(skewed(Few, (void *)Other), Other, Few * Few);
  RUN(sor(Many, (void *)Square), Square, Many * Many);
  double **In = table(Few), **Out = table(Few);
  RUN(rows(Few, In, Out), Out[Few / 2], Few);

  double *Between[2] = {numbers(Few), numbers(Few)};
  int *Lengths = keys(Few, Few), **Indices = indexTable(Few);
  for (int Done = 0; Done < 3; ++Done) {
    double *From = Between[Done % 2], *To = Between[1 - Done % 2];
    RUN(rowByRow(Few, Lengths, Indices, In, From, To), To, Few);
  }

  Matrix A = largeGrid(64);
  RUN(multiply(A, X, Y), Y, A.n);
  printf("%a\n", residual(A, X, Y));
  RUN(sweep(A, Y, X), X, A.n);
  RUN(sweep(A, X, X), X, A.n);
}
