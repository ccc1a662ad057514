// Sweeps inside a loop over groups of rows, where both loops are candidates.
//
// RUN: %build-both
// RUN: %compare-by-line | FileCheck %s

#include "../Inputs/grid.h"
#include <math.h>

KERNEL void colours(const Matrix *A, int count, const int *first,
                    const int *order, double *x) {
  for (int c = 0; c < count; c++)
    // CHECK-DAG: groups.c:[[@LINE+1]]: scheduled
    for (int k = first[c]; k < first[c + 1]; k++) {
      int i = order[k];
      double s = 1;
      for (int p = A->ptr[i]; p < A->ptr[i + 1]; p++)
        s -= A->val[p] * x[A->col[p]];
      x[i] += s / A->val[A->diag[i]];
    }
}

KERNEL void hierarchy(const Matrix *A, int levels, double **x,
                      double *largest) {
  for (int l = 0; l < levels; l++)
    // CHECK-DAG: groups.c:[[@LINE+1]]: scheduled
    for (int i = 0; i < A[l].n; i++) {
      double s = 1;
      for (int p = A[l].ptr[i]; p < A[l].ptr[i + 1]; p++)
        s -= A[l].val[p] * x[l][A[l].col[p]];
      x[l][i] += s / 10;
      if (fabs(s) > *largest)
        *largest = fabs(s);
    }
}

int main(void) {
  Matrix A = grid(All);
  int n = A.n, *order = NEW(int, n);
  double *x = numbers(2 * n), largest = 0;
  for (int i = 0; i < n; i++)
    order[i] = i * 5 % n;
  RUN(colours(&A, 2, (int[]){0, 80, n}, order, x), x, n);
  RUN(hierarchy((Matrix[]){A, A}, 2, (double *[]){x, x + n}, &largest), x,
      2 * n);
  printf("%a\n", largest);
}
