//===- inputs.c -----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "inputs.h"
#include "harness.h"

#include <stdint.h>

/// Returns a number in [0, 1), from Knuth's linear congruential generator.
static double uniform(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state >> 11) * 0x1p-53;
}

double *random_doubles(int count, double low, double high) {
  double *values = allocate(count, sizeof *values);
  for (int i = 0; i < count; i++)
    values[i] = low + (high - low) * uniform();
  return values;
}

float *random_floats(int count, double low, double high) {
  float *values = allocate(count, sizeof *values);
  for (int i = 0; i < count; i++)
    values[i] = (float)(low + (high - low) * uniform());
  return values;
}

int *random_ints(int count, int low, int high) {
  int *values = allocate(count, sizeof *values);
  for (int i = 0; i < count; i++)
    values[i] = low + (int)((high - low) * uniform());
  return values;
}

static int first_near(int x, int reach) { return x < reach ? 0 : x - reach; }

static int end_near(int x, int reach, int side) {
  return x + reach < side ? x + reach + 1 : side;
}

Matrix grid_matrix(int side, int reach) {
  int pairs = 0; // Along one axis.
  for (int x = 0; x < side; x++)
    pairs += end_near(x, reach, side) - first_near(x, reach);

  Matrix a = {.rows = side * side * side, .entries = pairs * pairs * pairs};
  a.start = allocate(a.rows + 1, sizeof *a.start);
  a.column = allocate(a.entries, sizeof *a.column);
  a.value = random_doubles(a.entries, -1, 1);
  for (int row = 0, next = 0; row < a.rows; row++) {
    int x = row % side, y = row / side % side, z = row / side / side;
    for (int k = first_near(z, reach); k < end_near(z, reach, side); k++)
      for (int j = first_near(y, reach); j < end_near(y, reach, side); j++)
        for (int i = first_near(x, reach); i < end_near(x, reach, side); i++)
          a.column[next++] = (k * side + j) * side + i;
    a.start[row + 1] = next;
  }
  return a;
}
