// A loop changes what SpWave would take to be constant. Each such call follows
// one in which it does not.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#include "../Inputs/harness.h"
#include <float.h>

union cell {
  int index;
  float value;
};

// Indices and results share a pool, and may share its cells.
// CHECK: pooled: calls=2 scheduled=1 {{.*}} serial="the loop may overwrite
KERNEL void pooled(int n, const int *to, const float *b, union cell *pool) {
  for (int i = 0; i < n; i++)
    pool[to[i]].value = b[pool[i].index] + FLT_TRUE_MIN;
}

// The same, with cells that are reached through pointers.
// CHECK: reached: calls=2 scheduled=1 {{.*}} serial="the loop may overwrite
KERNEL void reached(int n, int shift, const float *b, union cell **cells) {
  for (int i = 0; i < n; i++)
    cells[i + shift]->value = b[cells[i]->index] + FLT_TRUE_MIN;
}

// The sum is stored once, unless the loop also reads it as an element of b.
// CHECK: total: calls=2 scheduled=1 {{.*}} serial="the loop may overwrite
KERNEL void total(int n, const int *from, const double *b, double *x,
                  double *sum) {
  for (int i = 0; i < n; i++) {
    x[i] += x[from[i]] / 3 + b[i];
    *sum += x[i];
  }
}

enum { Length = 200 };

/// Numbers that have the bits of their own indices.
SETUP float *subnormals(void) {
  float *b = NEW(float, Length);
  for (int i = 0; i < Length; i++)
    b[i] = i * FLT_TRUE_MIN;
  return b;
}

SETUP int *ascending(int first) {
  int *index = NEW(int, Length);
  for (int i = 0; i < Length; i++)
    index[i] = first + i;
  return index;
}

int main(void) {
  union cell *pool = NEW(union cell, 2 * Length);
  RUN(pooled(Length, ascending(Length), subnormals(), pool), pool, 2 * Length);
  RUN(pooled(Length, ascending(1), subnormals(), pool), pool, 2 * Length);

  union cell **cells = NEW(union cell *, 2 * Length);
  pool = NEW(union cell, 2 * Length);
  for (int i = 0; i < 2 * Length; i++)
    cells[i] = pool + i;
  RUN(reached(Length, Length, subnormals(), cells), pool, 2 * Length);
  RUN(reached(Length, 1, subnormals(), cells), pool, 2 * Length);

  int *from = keys(Length, Length);
  double *b = numbers(Length), *x = numbers(Length), sum = 0;
  RUN(total(Length, from, b, x, &sum), x, Length);
  RUN(total(Length, from, b, x, b + 70), x, Length);
}
