// Loops of several shapes run from a tape, in each form that an entry can have.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#include "../Inputs/harness.h"
#include <errno.h>
#include <math.h>

#ifndef CALLS
#define CALLS 2
#endif

enum { Rows = 3000, Longest = 24, Most = Rows * Longest, Far = 100000 };

// The columns of some rows are too far apart for offsets, and some are negative.
// CHECK-DAG: far: packed=2 packings=1
KERNEL void far(int n, const int *ptr, const int *col, const double *val,
                double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      sum -= val[j] * x[col[j]] / 32;
    x[i] = sum;
  }
}

// CHECK-DAG: wide: packed=2 packings=1
KERNEL void wide(long n, const int *ptr, const long *col, const float *val,
                 float *x) {
  for (long i = n - 1; i >= 0; i--)
    for (long j = ptr[i + 1] - 1; j >= ptr[i]; j--)
      x[i] -= val[j] * x[col[j]] / 32;
}

// Rows of one length branch differently, so they cannot share an entry.
// CHECK-DAG: lower: packed=2 packings=1
KERNEL void lower(int n, const int *ptr, const int *col, const double *val,
                  double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1, pivot = 2;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      if (col[j] < i)
        sum -= val[j] * x[col[j]] / 32;
      else if (col[j] % 3 == 0)
        pivot += fabs(val[j]);
    x[i] = sum / pivot;
  }
}

struct Entry {
  int col;
  float val;
};

// CHECK-DAG: pairs: packed=2 packings=2
KERNEL double pairs(int n, const int *ptr, const struct Entry *entries,
                    double *x) {
  double norm = 0;
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      sum -= entries[j].val * x[entries[j].col] / 32;
    x[i] = sum;
    norm += sum * sum;
  }
  return norm;
}

// CHECK-DAG: roots: packed=2 packings=1
KERNEL void roots(int n, const int *ptr, const int *col, const double *val,
                  double *x) {
  for (int i = 0; i < n; i++) {
    double sum = i == Rows / 2 ? -1e9 : 9;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      sum -= val[j] * x[col[j]] / 32;
    x[i] = fmax(sqrt(sum), 1);
  }
}

// The scalar decides which values are read, and no dependence.
// CHECK-DAG: layer: calls=2 scheduled=2 inspections=1
// CHECK-DAG: layer: packed=2 packings=2
KERNEL void layer(int n, int which, const int *ptr, const int *col,
                  const double *val, const double *other, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1, pivot = 2;
    for (int j = ptr[i]; j < ptr[i + 1]; j++) {
      sum -= x[col[j]] / 32;
      if ((col[j] & 1) == which)
        sum *= val[j];
      else
        pivot += other[j];
    }
    x[i] = sum / pivot;
  }
}

// CHECK-DAG: bump: packed=2 packings=1
KERNEL void bump(int n, const int *ptr, const int *col, const double *val,
                 double *x) {
  for (int i = 0; i < n; i++) {
    int length = ptr[i + 1] - ptr[i];
    for (int j = 0; j < length; j++)
      x[i] -= val[j] * x[col[j]] / 32;
    val += length;
    col += length;
  }
}

// Lanes go on alone in each of two loops, with two sums and a store.
// CHECK-DAG: twice: packed=2 packings=1
KERNEL void twice(int n, const int *ptr, const int *col, const double *val,
                  double *restrict terms, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1, norm = 2;
    int middle = ptr[i] + (ptr[i + 1] - ptr[i]) / 3;
    for (int j = ptr[i]; j < middle; j++) {
      sum -= val[j] * x[col[j]] / 32;
      norm += val[j] * val[j];
    }
    for (int j = middle; j < ptr[i + 1]; j++)
      sum += terms[j] = val[j] * x[col[j]] / 32;
    x[i] = sum / norm;
  }
}

// The sum leaves a tail from the loop inside it.
// CHECK-DAG: blocks: packed=2 packings=1
KERNEL void blocks(int n, int size, const int *ptr, const int *col,
                   const double *val, double *restrict x) {
  if (size < 1)
    return;
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      for (int k = 0; k < size; k++)
        sum -= val[2 * j + k] * x[size * col[j] + k] / 64;
    x[size * i] = sum;
  }
}

static int Ptr[Rows + 1], Col[Most], Near[Most];
static long Long[Most];
static float Single[Most];
static struct Entry Entries[Most];

SETUP void assemble(void) {
  for (int i = 0, j = 0; i < Rows; Ptr[++i] = j)
    for (int k = 0; k < (i % 2 ? i % 3 * (Longest / 2) : i % 23); k++, j++) {
      int col = Near[j] = (i * 7 + k * 131) % Rows;
      Col[j] = i % 5 ? col : col + (k % 3 - i % 2) * (Far / 3);
      Entries[j] = (struct Entry){Long[j] = Col[j], Single[j] = noise(j)};
    }
}

int main(void) {
  assemble();
  // The vectors have room for an offset that has wrapped around.
  double *val = numbers(2 * Most), *x = numbers(3 * Far) + Far;
  double *terms = numbers(Most);
  float *y = NEW(float, 3 * Far) + Far;
  for (int call = 0; call < CALLS; call++) {
    far(Rows, Ptr, Col, val, x);
    SHOW(x, Rows);
    for (int i = 0; i < Rows; i++)
      y[i] = x[i];
    wide(Rows, Ptr, Long, Single, y);
    SHOW(y, Rows);
    lower(Rows, Ptr, Near, val, x);
    SHOW(x, Rows);
    Entries[Ptr[Rows / 2] - 1].val += 1;
    printf("%a\n", pairs(Rows, Ptr, Entries, x));
    bump(Rows, Ptr, Col, val, x);
    SHOW(x, Rows);
    twice(Rows, Ptr, Col, val, terms, x);
    SHOW(x, Rows);
    SHOW(terms, Most);
    blocks(Rows, 2, Ptr, Near, val, x);
    SHOW(x, 2 * Rows);
    errno = 0;
    roots(Rows, Ptr, Col, val, x);
    printf("%d\n", errno);
    SHOW(x, Rows);
    layer(Rows, call % 2, Ptr, Col, val, val + Most, x);
    SHOW(x, Rows);
  }
}
