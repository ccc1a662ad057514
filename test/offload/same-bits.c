// A kernel rounds as the CPU does, and leaves to it whatever may differ. If a
// loop has two calls, one has ordinary data and the other does not.
//
// REDEFINE: %{flags} = -ffp-contract=on
// RUN: %build-offload
// RUN: %on-devices | FileCheck %s
//
// REDEFINE: %{flags} = -march=native
// RUN: %build-offload
// RUN: %on-devices | FileCheck %s
//
// REDEFINE: %{flags} = -march=native -ffp-contract=off
// RUN: %build-offload
// RUN: %on-devices | FileCheck %s

#include "../Inputs/harness.h"
#include <errno.h>
#include <fenv.h>
#include <math.h>

enum { Count = 3000, Odd = 1234 };

// CHECK: choose: calls=1 device=1
KERNEL void choose(int N, const float *X, float *Y) {
  for (int I = 0; I < N; ++I)
    Y[I] = fmaxf(X[I], -0.0f);
}

// CHECK: convert: calls=2 device=1 {{.*}} why="[[GAVE_UP:an iteration left the loop early, or met a value such as a NaN that the device might treat otherwise]]"
KERNEL void convert(int N, const double *X, int *Y) {
  for (int I = 0; I < N; ++I)
    Y[I] = (int)(X[I] * 1000);
}

// CHECK: denormals: calls=1 device=1
KERNEL void denormals(int N, const double *X, float *Y, double *Z) {
  for (int I = 0; I < N; ++I) {
    float Tiny = (float)X[I] * 1e-40f;
    Y[I] = Tiny / 3 + __builtin_sqrtf(Tiny) * 1e-21f;
    Z[I] = X[I] * 1e-310 / 7;
  }
}

// CHECK: least: calls=2 device=1 {{.*}} why="[[GAVE_UP]]"
KERNEL void least(int N, const double *X, const double *Y, double *Z) {
  for (int I = 0; I < N; ++I)
    Z[I] = fmin(X[I], Y[I]) + 1;
}

// CHECK: modes: calls=2 device=1 {{.*}} why="the program has changed the rounding mode, or flushes denormals to zero"
KERNEL void modes(int N, const double *X, double *Y) {
  for (int I = 0; I < N; ++I)
    Y[I] = X[I] * Y[I] + X[I] / 3;
}

// CHECK: pivots: calls=2 device=1 {{.*}} why="[[GAVE_UP]]"
KERNEL int pivots(int N, const int *From, double *X) {
  for (int I = 0; I < N; ++I) {
    if (X[From[I]] == 0)
      return I;
    X[I] += 1 / X[From[I]];
  }
  return -1;
}

// CHECK: quotient: calls=2 device=1 {{.*}} why="[[GAVE_UP]]"
KERNEL void quotient(int N, const double *X, double *Y) {
  for (int I = 0; I < N; ++I)
    Y[I] = X[I] / (X[I] * 3);
}

// CHECK: root: calls=2 device=1 {{.*}} why="[[GAVE_UP]]"
KERNEL void root(int N, const double *X, double *Y) {
  for (int I = 0; I < N; ++I)
    Y[I] = sqrt(X[I]) > 1;
}

// CHECK: rounded: calls=1 device=1
KERNEL void rounded(int N, const double *X, double *Y) {
  for (int I = 0; I < N; ++I) {
    double Half = I / 2.0 - 700, Near = Half + (X[I] - 1) * 1e-13;
    __builtin_prefetch(X + I + 64);
    Y[I] = round(Half) + 3 * round(Near) + 7 * rint(Half) + roundf((float)Near) +
           floor(Near) * ceil(Half) + ((I > 9) - (I < 9));
  }
}

// The second call repeats the first's input, of which the device has by then
// overwritten some.
// CHECK: shrink: calls=2 device=1 {{.*}} why="[[GAVE_UP]]"
KERNEL void shrink(int N, const double *X, double *Y) {
  for (int I = 0; I < N; ++I)
    Y[I] = Y[I] * X[I] / (X[I] * 3);
}

// CHECK: sign: calls=2 device=1 {{.*}} why="[[GAVE_UP]]"
KERNEL void sign(int N, const double *X, double *Y) {
  for (int I = 0; I < N; ++I)
    Y[I] = copysign(Y[I], X[I] / (X[I] * 3));
}

int main(void) {
  double *X = numbers(Count), *Y = numbers(Count), *Z = numbers(Count);
  float *Floats = NEW(float, Count);
  int *Integers = NEW(int, Count), *From = keys(Count, Count);
  RUN(choose(Count, NEW(float, Count), Floats), Floats, Count);
  RUN(rounded(Count, X, Z), Z, Count);
  RUN(denormals(Count, X, Floats, Z), Floats, Count);
  SHOW(Z, Count);
  RUN(modes(Count, X, Y), Y, Count);
  fesetround(FE_UPWARD);
  RUN(modes(Count, X, Y), Y, Count);
  fesetround(FE_TONEAREST);

  for (int IsOdd = 1; IsOdd >= 0; --IsOdd) {
    memcpy(Z, numbers(Count), Count * sizeof *Z);
    X[Odd] = IsOdd ? 0 : 1;
    RUN(shrink(Count, X, Z), Z, Count);
  }

  for (int IsOdd = 0; IsOdd < 2; ++IsOdd) {
    X[Odd] = IsOdd ? 1e30 : 1;
    RUN(convert(Count, X, Integers), Integers, Count);
    X[Odd] = IsOdd ? -1 : 1;
    errno = 0;
    RUN(root(Count, X, Y), Y, Count);
    printf("errno %d\n", errno);
    X[Odd] = IsOdd ? 0 : 1;
    RUN(quotient(Count, X, Y), Y, Count);
    Y[Odd] = 1;
    RUN(sign(Count, X, Y), Y, Count);
    Y[Odd] = -0.0;
    RUN(least(Count, X, Y, Z), Z, Count);
    double *W = numbers(Count);
    From[Odd] = Count - 1;
    W[Count - 1] = IsOdd ? 0 : 1;
    printf("%d\n", pivots(Count, From, W));
    SHOW(W, Count);
  }
}
