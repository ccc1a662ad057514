// Expressions and tables that look the same and are not.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#include <stdio.h>

enum { N = 100 };

// After the inner loop, `c` is only the last of the columns that were read. So
// if b is x, the store does not stand for the loads.
// CHECK-DAG: last_column: calls=1 scheduled=1 inspections=1 inspector=traced
__attribute__((noinline)) void last_column(int n, const int *ptr,
                                           const int *col, double *x,
                                           const double *b) {
  for (int i = 0; i < n; i++) {
    double s = 1;
    int j = ptr[i], c;
    do
      s += b[c = col[j]];
    while (++j < ptr[i + 1]);
    x[c] = s * 0.3;
  }
}

static inline __attribute__((always_inline)) void
update_row(int i, const int *ptr, const int *col, double *val) {
  for (int k = ptr[i]; k < ptr[i + 1]; k++)
    for (int q = ptr[col[k]]; q < ptr[col[k] + 1]; q++)
      val[k] = 0.9 * val[k] + 0.05 * val[q] + i;
}

struct Matrix {
  int *ptr, *col;
  double *val;
};

// Both tables of offsets are called `ptr`, and each must be verified.
// CHECK-DAG: two_tables: calls=2 scheduled=2 inspections=2 inspector=traced
__attribute__((noinline)) void two_tables(int n, struct Matrix a,
                                          struct Matrix b) {
  for (int i = 0; i < n; i++) {
    update_row(i, a.ptr, a.col, a.val);
    update_row(i, b.ptr, b.col, b.val);
  }
}

int ptr[2][N + 1], col[2][3 * N];
double val[2][N];

static void show(const double *values) {
  for (int i = 0; i < N; i++)
    printf("%a\n", values[i]);
}

int main(void) {
  for (int i = 0; i <= N; i++)
    ptr[0][i] = 3 * i;
  for (int k = 0; k < 3 * N; k++)
    col[0][k] = k * k * 7 % 97;
  last_column(N, ptr[0], col[0], val[0], val[0]);
  show(val[0]);

  for (int bad = 0; bad < 2; bad++) {
    for (int i = 0; i <= N; i++) {
      ptr[bad][i] = i % 2 ? 1 + i * 5 % 7 % 4 : 0;
      ptr[!bad][i] = i;
    }
    for (int i = 0; i < N; i++) {
      col[bad][i] = N - 2;
      col[!bad][i] = i;
      val[0][i] = val[1][i] = 1.0 / (i + 1);
    }
    two_tables(N - 2, (struct Matrix){ptr[0], col[0], val[0]},
               (struct Matrix){ptr[1], col[1], val[1]});
    show(val[bad]);
  }
}
