// Fills through cursors put every element where the serial loop does.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --check-prefix
//
// The conversion from coordinates has a loop that counts and one that fills.
// RUN: %compare conversions | %{says}=CONVERT
// CONVERT: coo_to_csr: calls=1 scheduled=1 inspections=0
// CONVERT: coo_to_csr: calls=1 scheduled=1 inspections=0
// CONVERT: transpose: calls=1 scheduled=1 inspections=0
//
// The slices may lie in any order, and be filled from either end.
// RUN: %compare permuted | %{says}=PERMUTED
// PERMUTED: downwards: calls=1 scheduled=1 inspections=0
// PERMUTED: upwards: calls=2 scheduled=2 inspections=0
//
// RUN: %compare overlapping | %{says}=OVERLAP
// OVERLAP: upwards: calls=1 scheduled=0 {{.*}} serial="two cursors run over the same places, or one is negative"
//
// RUN: %compare keys | %{says}=KEYS
// KEYS: sort: calls=1 scheduled=0 {{.*}} serial="an array that the loop writes may overlap another"

#include "../Inputs/harness.h"

enum { Length = 3001, Rows = 101 };

KERNEL void coo_to_csr(int n, int nnz, const int *row, const int *col,
                       const double *val, int *rowptr, int *next, int *out_col,
                       double *out_val) {
  for (int k = 0; k < nnz; k++)
    rowptr[row[k] + 1]++;
  for (int i = 0; i < n; i++) {
    rowptr[i + 1] += rowptr[i];
    next[i] = rowptr[i];
  }
  for (int k = 0; k < nnz; k++) {
    int at = next[row[k]]++;
    out_col[at] = col[k];
    out_val[at] = val[k];
  }
}

KERNEL void transpose(int n, const int *rowptr, const int *col, int *next,
                      int *row) {
  for (int i = 0; i < n; i++)
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      row[next[col[j]]++] = i;
}

KERNEL void upwards(int n, const int *key, int *next, int *out) {
  for (int i = 0; i < n; i++)
    out[next[key[i]]++] = i;
}

KERNEL void downwards(int n, const int *key, int *end, int *out) {
  for (int i = n - 1; i >= 0; i--)
    out[--end[key[i]]] = i;
}

// All that it writes is a valid key, so an overlap in any order stays in bounds.
KERNEL void sort(int n, const int *key, int *next, int *out) {
  for (int i = 0; i < n; i++) {
    int k = key[i];
    out[next[k]++] = k;
  }
}

/// Lays out a slice for each key, taking the keys `stride` apart, and lets each
/// slice start `overlap` places before the last one ends. Returns their starts.
SETUP int *slices(const int *key, int stride, int overlap) {
  int *start = NEW(int, Rows), at = 0;
  for (int i = 0; i < Length; i++)
    start[key[i]]++;
  for (int k = 0; k < Rows; k++) {
    int count = start[k * stride % Rows];
    start[k * stride % Rows] = at;
    at += count - overlap;
  }
  return start;
}

int main(int argc, char **argv) {
  int *key = keys(Length + 1, Rows), *out = NEW(int, Length), *next;
  if (CASE("conversions")) {
    int *rowptr = NEW(int, Rows + 1), *col = NEW(int, Length);
    double *val = NEW(double, Length);
    next = NEW(int, Rows);
    coo_to_csr(Rows, Length, key, key + 1, numbers(Length), rowptr, next, col,
               val);
    SHOW(next, Rows);
    SHOW(col, Length);
    SHOW(val, Length);
    next = slices(col, 1, 0);
    transpose(Rows, rowptr, col, next, out);
  } else if (CASE("permuted")) {
    // A stride of -1 modulo Rows makes the slices descend.
    RUN(upwards(Length, key, slices(key, Rows - 1, 0), out), out, Length);
    next = slices(key, 37, 0);
    RUN(upwards(Length, key, next, out), out, Length);
    memset(out, 0, Length * sizeof *out);
    downwards(Length, key, next, out);
  } else if (CASE("overlapping")) {
    next = slices(key, 1, 1);
    upwards(Length, key, next, out);
  } else {
    // The last slice ends on the first key.
    int *both = NEW(int, 2 * Length);
    memset(both, -1, Length * sizeof *both);
    memcpy(both + Length - 1, key, Length * sizeof *key);
    next = slices(key, 1, 0);
    RUN(sort(Length, both + Length - 1, next, both), both, 2 * Length);
  }
  SHOW(next, Rows);
  SHOW(out, Length);
}
