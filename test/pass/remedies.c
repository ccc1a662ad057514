// What docs/refusals.md advises, or says is accepted, is transformed.
//
// RUN: %remarks -O2 -Xclang -verify -S -emit-llvm %s -o %t

#include <math.h>

void warn(int row);

void rare_call(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) { // expected-remark {{loop parallelized}}
    x[i] += sqrt(x[from[i]]);
    if (x[i] > 1e9)
      warn(i);
  }
}

void prefetches(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) { // expected-remark {{loop parallelized}}
    __builtin_prefetch(from + i + 64);
    x[i] += x[from[i]];
  }
}

void bounded(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) { // expected-remark {{loop parallelized}}
    if (from[i] < 0)
      break;
    x[i] += x[from[i]];
  }
}

void small_local(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) { // expected-remark {{loop parallelized}}
    double work[100] = {0};
    work[from[i]] = x[from[i]];
    x[i] += work[i];
  }
}

void work_outside(int n, const int *from, double *work, double *x) {
  for (int i = 0; i < n; i++) { // expected-remark {{loop parallelized}}
    work[from[i]] = x[from[i]];
    x[i] += work[i];
    work[from[i]] = 0;
  }
}

void test_inside(int n, const int *rowptr, const int *col, double *x) {
  for (int i = 0; i < n; i++) // expected-remark {{loop parallelized}}
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      if (x[i] > 1)
        x[i] -= x[col[j]];
}

void local_total(int n, const int *from, double *x) {
  double sum = x[0];
  for (int i = 0; i < n; i++) { // expected-remark {{loop parallelized}}
    x[i] += x[from[i]];
    sum += x[i];
  }
  x[0] = sum;
}

void total_apart(int n, const int *from, double *x, double *total) {
  for (int i = 0; i < n; i++) { // expected-remark {{loop parallelized}}
    x[i] += x[from[i]];
    *total += x[i];
  }
}

void product(int n, const int *rowptr, const int *col, const double *x,
             double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{loop parallelized}}
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      y[i] += x[col[j]];
}
