// A load that serves only the code after a loop is run by the last iteration
// alone. It must find in a work array what the row before has left there.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
//
// Without such a load, the same nest is scheduled.
//
// CHECK: plain: calls=1 scheduled=1

#include "../Inputs/harness.h"

enum { Rows = 40, Columns = 50 };

#define FILL_AND_USE                                                           \
  for (int J = 0; J < Width; ++J)                                              \
    Work[J] = A[I * Width + J] / 3;                                            \
  for (int J = 0; J < Width; ++J)                                              \
  A[I * Width + J] += Work[Width - 1 - J]

KERNEL void plain(int Height, int Width, double *A, double *Work) {
  for (int I = 0; I < Height; ++I) {
    FILL_AND_USE;
  }
}

KERNEL double peek(int Height, int Width, double *A, double *Work,
                   const double *Other) {
  double Last = 0;
  for (int I = 0; I < Height; ++I) {
    Last = Other[I];
    FILL_AND_USE;
  }
  return Last;
}

KERNEL static double row(int I, int Width, double *A, double *Work) {
  double Before = Work[3];
  FILL_AND_USE;
  return Before;
}

KERNEL double viaHelper(int Height, int Width, double *A, double *Work) {
  double Last = 0;
  for (int I = 0; I < Height; ++I)
    Last = row(I, Width, A, Work);
  return Last;
}

int main(int argc, char **argv) {
  (void)argv;
  int Height = Rows + argc, Width = Columns + argc;
  double *A = numbers(Height * Width), *Work = numbers(Width);
  RUN(plain(Height, Width, A, Work), A, Height * Width);
  printf("%a\n", peek(Height, Width, A, Work, Work));
  printf("%a\n", viaHelper(Height, Width, A, Work));
  SHOW(A, Height * Width);
}
