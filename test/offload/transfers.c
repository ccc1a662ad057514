// What crosses to the device. The matrix takes 449,588 bytes, and a vector 32,768.
//
// REDEFINE: %{flags} = -I%root/include
// RUN: %build-offload
// RUN: %on-devices once > %t.out
// RUN: %on-devices hundred >> %t.out
// RUN: %on-devices edited >> %t.out
// RUN: %on-devices scaled >> %t.out
// RUN: %on-devices shared >> %t.out
// RUN: %python %S/Inputs/transfers.py < %t.out | FileCheck %s
//
// Without page tracking, the hashes alone find the same.
//
// RUN: env SPWAVE_TRACK_PAGES=0 %on-devices edited | FileCheck %s --check-prefix=EDITED
// EDITED: sweep: calls=100 device=100 levels=189 launches=104 in={{1?[0-9]{6}[ ]}}
//
// Nothing stale is used after arrays have been replaced at the same addresses,
// or after the device has been emptied.
//
// RUN: %on-devices replaced | FileCheck %s --check-prefix=REPLACED
// REPLACED: sweep: calls=12 device=12
//
// A range that grows with each call is not moved by each: 100 times would be 25 MB.
//
// RUN: %on-devices growing | FileCheck %s --check-prefix=GROWING
// GROWING: project: calls=100 device=100 levels=1 launches=100 in={{1?[0-9]{6}[ ]}}
//
// Nor is one that grows at either end in turn.
//
// RUN: %on-devices widening | FileCheck %s --check-prefix=GROWING
//
// Arrays that overlap take no more room than they span, which is 282 KiB.
//
// RUN: env SPWAVE_DEVICE_MEMORY=320K %on-devices overlapping \
// RUN:   | FileCheck %s --check-prefix=OVERLAPPING
// OVERLAPPING: project: calls=2 device=2
//
// Matrices that take turns keep their tapes, each of which takes two launches.
//
// RUN: %on-devices turns | FileCheck %s --check-prefix=TURNS
// TURNS: sweep: calls=36 device=36 {{.*}} launches=60{{[ ]}}
//
// CHECK:      one sweep moves the matrix 1 times
// CHECK-NEXT: 99 more move it 0 times, with no new tape
// CHECK-NEXT: an edited value moves 1 of its pages, and makes a new tape
// CHECK-NEXT: new values move it 1 times
// CHECK-NEXT: another loop moves it 0 times

#include "Inputs/sweep.h"
#include <spwave.h>

SETUP void scale(Matrix A, double Factor) {
  for (int J = 0; J < A.nnz; ++J)
    A.val[J] *= Factor;
}

KERNEL void project(int Count, int Length, const double Basis[Count][Length],
                    const double *X, double *Y) {
  for (int I = 0; I < Count; ++I) {
    double Sum = 0;
    for (int J = 0; J < Length; ++J)
      Sum += Basis[I][J] * X[J];
    Y[I] = Sum;
  }
}

int main(int argc, char **argv) {
  Matrix A = largeGrid(64);
  double *B = numbers(A.n), *X = numbers(A.n);
  if (CASE("growing")) {
    for (int Count = 260; Count < 360; ++Count)
      RUN(project(Count, 100, (void *)A.val, X, B), B, Count);
    return 0;
  }
  if (CASE("widening")) {
    for (int Step = 0; Step < 100; ++Step)
      RUN(project(260 + Step, 100, (void *)(A.val + (50 - Step / 2) * 100), X, B),
          B, 260 + Step);
    return 0;
  }
  if (CASE("overlapping")) {
    for (int Done = 0; Done < 2; ++Done)
      RUN(project(360, 100, (void *)(A.val + 1), A.val, B), B, 360);
    return 0;
  }
  if (CASE("turns")) {
    Matrix Grids[12];
    for (int K = 0; K < 12; ++K)
      Grids[K] = largeGrid(10 + K);
    for (int Done = 0; Done < 36; ++Done)
      RUN(sweep(Grids[Done % 12], B, X), X, A.n);
    return 0;
  }
  int Sweeps = CASE("once") || CASE("shared") ? 1 : CASE("replaced") ? 12 : 100;
  for (int Done = 0; Done < Sweeps; ++Done) {
    if (Done == 50 && CASE("edited"))
      A.val[A.nnz / 2] += 1;
    if (Done == 50 && CASE("scaled"))
      scale(A, 0.5);
    if (Done % 4 == 3 && CASE("replaced")) {
      free(A.val), free(A.col), free(A.ptr);
      A = largeGrid(63 + Done / 4 % 2);
      scale(A, 1.0 / Done);
    }
    if (Done == 9 && CASE("replaced"))
      spwave_release_schedules();
    sweep(A, B, X);
  }
  if (CASE("shared"))
    multiply(A, X, B);
  SHOW(X, A.n);
  SHOW(B, A.n);
}
