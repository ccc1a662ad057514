//===- kernels.c - One loop of each kind, with its data -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "kernels.h"
#include "../../Inputs/grid.h"
#include <errno.h>
#include <fenv.h>
#include <math.h>

// A second library, whose loops lie at the same addresses and differ.
#ifndef DAMPING
#define DAMPING 16
#endif

KERNEL void direct(int n, const int *ptr, const int *col, const double *val,
                   double *x) {
  for (int i = 0; i < n; i++) {
    double r = 1;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      r -= val[j] * x[col[j]];
    x[i] += r / DAMPING;
  }
}

KERNEL void segments(int n, const int *ptr, const int *row, double *val) {
  for (int j = 0; j < n; j++)
    for (int p = ptr[j]; p < ptr[j + 1]; p++) {
      int target = row[p];
      double scale = val[p] / 64;
      for (int q = ptr[target]; q < ptr[target + 1]; q++)
        val[q] -= scale;
    }
}

KERNEL void traced(int n, const int *from, const int *to, double *x) {
  for (int i = 0; i < n; i++)
    x[to[i]] = x[to[i]] / 2 + x[from[i]] / 3;
}

KERNEL int scratch(int n, const int *ptr, const int *col, const int *diag,
                   double *lu, int *marker) {
  for (int i = 0; i < n; i++) {
    for (int k = ptr[i]; k < ptr[i + 1]; k++)
      marker[col[k]] = k;
    for (int k = ptr[i]; k < diag[i]; k++) {
      int pivot = col[k];
      double multiplier = lu[k] *= lu[diag[pivot]];
      for (int j = diag[pivot] + 1; j < ptr[pivot + 1]; j++) {
        int at = marker[col[j]];
        if (at != -1)
          lu[at] -= multiplier * lu[j];
      }
    }
    if (lu[diag[i]] == 0)
      return i + 1;
    lu[diag[i]] = 1 / lu[diag[i]];
    for (int k = ptr[i]; k < ptr[i + 1]; k++)
      marker[col[k]] = -1;
  }
  return 0;
}

KERNEL int undone(int n, const int *ptr, const int *col, const double *val,
                  const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    if (b[i] < 0)
      return i;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      x[i] -= val[j] * x[col[j]] / 32;
  }
  return n;
}

KERNEL double recorded(int n, const int *ptr, const int *col, const double *val,
                       double *x) {
  double squares = 0;
  for (int i = 0; i < n; i++) {
    double r = 1;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      r -= val[j] * x[col[j]];
    x[i] += r / 16;
    squares += r * r;
  }
  return squares;
}

KERNEL void independent(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += x[i] / 3;
}

KERNEL long reduction(int n, const int *x) {
  long sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i];
  return sum;
}

KERNEL void histogram(int n, const int *key, int *count) {
  for (int i = 0; i < n; i++)
    count[key[i]]++;
}

KERNEL void cursors(int n, const int *key, int *next, int *out) {
  for (int i = 0; i < n; i++)
    out[next[key[i]]++] = i;
}

KERNEL void fission(int n, const double *x, double *y) {
  for (int i = 2; i < n; i++)
    y[i] = y[i - 2] / 2 + exp(-x[i]);
}

KERNEL void pipeline(int n, int m, double *u) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      u[i * m + j] = (u[(i - 1) * m + j] + u[i * m + j - 1]) / 2.5;
}

// Both grids have several blocks to inspect. The wide one has enough indices for
// page tracking.
enum { Wide = 84, Narrow = 36, Length = Wide * Wide, Bins = 5000 };

typedef struct {
  int Ptr[Length + 1], Col[5 * Length], Diag[Length];
  int Key[Length], Work[Length], Out[Length];
  double Val[5 * Length], X[Length], B[Length];
} Data;

enum Kernel {
  Direct,
  Segments,
  Traced,
  Scratch,
  Undone,
  Recorded,
  Independent,
  Reduction,
  Histogram,
  Cursors,
  Fission,
  Pipeline,
  NumKernels
};

const char *kernel_name(int Index) {
  static const char *const Names[NumKernels + 1] = {
      "direct",    "segments", "traced",      "scratch",
      "undone",    "recorded", "independent", "reduction",
      "histogram", "cursors",  "fission",     "pipeline"};
  return Names[Index];
}

SETUP uint64_t mix(uint64_t Hash, const void *Array, size_t Bytes) {
  for (size_t At = 0; At + sizeof(uint64_t) <= Bytes; At += sizeof(uint64_t)) {
    uint64_t Word;
    memcpy(&Word, (const char *)Array + At, sizeof Word);
    Hash = (Hash ^ Word ^ Hash >> 32) * 0x100000001b3;
  }
  return Hash;
}

/// Gives each key a slice that is just long enough.
SETUP void placeSlices(int Count, const int *Key, int *Next) {
  memset(Next, 0, (Bins + 1) * sizeof *Next);
  for (int I = 0; I < Count; ++I)
    ++Next[Key[I] + 1];
  for (int I = 0; I < Bins; ++I)
    Next[I + 1] += Next[I];
}

/// Cuts a grid into strips that do not touch, so that `auto` finds work for
/// several threads however small it is.
SETUP void cutStrips(Matrix A) {
  int Rows = A.n / 4;
  for (int I = 0; I < A.n; ++I)
    for (int K = A.ptr[I]; K < A.ptr[I + 1]; ++K)
      if (A.col[K] / Rows != I / Rows)
        A.col[K] = I;
}

SETUP double call(enum Kernel Which, int n, Data *D) {
  switch (Which) {
  case Direct:
    return direct(n, D->Ptr, D->Col, D->Val, D->X), 0;
  case Segments:
    return segments(n, D->Ptr, D->Col, D->Val), 0;
  case Traced:
    return traced(n, D->Col, D->Key, D->X), 0;
  case Scratch:
    memset(D->Work, -1, n * sizeof *D->Work);
    return scratch(n, D->Ptr, D->Col, D->Diag, D->Val, D->Work);
  case Undone:
    return undone(n, D->Ptr, D->Col, D->Val, D->B, D->X);
  case Recorded:
    return recorded(n, D->Ptr, D->Col, D->Val, D->X);
  case Independent:
    return independent(n, D->B, D->X), 0;
  case Reduction:
    return reduction(n, D->Key);
  case Histogram:
    return histogram(n, D->Key, D->Work), 0;
  case Cursors:
    placeSlices(n, D->Key, D->Work);
    return cursors(n, D->Key, D->Work, D->Out), 0;
  case Fission:
    return fission(n, D->B, D->X), 0;
  default:
    return pipeline(Wide, n / Wide, D->X), 0;
  }
}

__attribute__((optnone)) uint64_t run_kernel(int Index, int Calls) {
  Data D;
  int Width = Index == Direct ? Wide : Narrow;
  Matrix A = {0, 0, D.Ptr, D.Col, D.Diag, D.Val};
  D.Ptr[0] = 0;
  assemble(&A, Width, 5, All);
  if (Index != Scratch)
    cutStrips(A);
  int Keys = Index == Traced ? A.n : Bins;
  for (int I = 0; I < A.n; ++I) {
    D.Key[I] = (I * 2654435761u >> 8) % Keys;
    D.X[I] = noise(I);
    D.B[I] = noise(I + 1);
    D.Out[I] = 0;
  }
  memset(D.Work, 0, sizeof D.Work);

  uint64_t Hash = 0;
  for (int Call = 1; Call <= Calls; ++Call) {
    if (Call == Calls) {
      // A row comes to depend on the end of the line before, and one exits.
      int Row = Width * (Width / 2);
      D.Col[D.Ptr[Row]] = Row - 1;
      D.B[Row + 5] = -1;
    }
    errno = EDOM;
    feclearexcept(FE_ALL_EXCEPT);
    double Result = call(Index, A.n, &D);
    int State[] = {errno, fetestexcept(FE_ALL_EXCEPT)};
    Hash = mix(mix(Hash, &Result, sizeof Result), State, sizeof State);
  }
  Hash = mix(Hash, D.X, A.n * sizeof *D.X);
  Hash = mix(Hash, D.Val, A.nnz * sizeof *D.Val);
  Hash = mix(Hash, D.Out, A.n * sizeof *D.Out);
  return mix(Hash, D.Work, sizeof D.Work);
}
