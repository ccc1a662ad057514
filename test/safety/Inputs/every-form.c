// A loop for each way in which an executor is made. The statements that the
// debugger is to stop at are marked.

#include "../../Inputs/harness.h"
#include <math.h>

static inline __attribute__((always_inline)) double half(double v) {
  return v / 2;
}

__attribute__((noinline)) static void bump(double *to, double v) {
  *to = half(*to) + v; // helper
}

KERNEL double sweep(int n, const int *from, double *x) {
  double norm = 0;
  for (int i = 0; i < n; i++) {
    x[i] = half(x[i] + x[from[i]]); // sweep
    norm += x[i] * x[i];
  }
  return norm;
}

KERNEL void scatter(int n, const int *to, const double *b, double *x) {
  for (int i = 0; i < n; i++)
    bump(&x[to[i]], b[i]);
}

KERNEL void update(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += 3 * x[i]; // update
}

KERNEL void histogram(int n, const int *key, int *count) {
  for (int i = 0; i < n; i++)
    count[key[i]]++; // histogram
}

KERNEL void place(int n, const int *key, int *next, int *out) {
  for (int i = 0; i < n; i++)
    out[next[key[i]]++] = i; // cursors
}

KERNEL void split(int n, const double *x, double *y) {
  for (int i = 2; i < n; i++) {
    double term = exp(x[i]); // fission
    y[i] = y[i - 2] / 2 + term;
  }
}

KERNEL void stencil(int n, int m, double *u) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      u[i * m + j] = u[(i - 1) * m + j] / u[i * m + j - 1]; // stencil
}

KERNEL void product(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j]; // product
      c[i * n + j] = sum;
    }
}

enum { Side = 64, N = Side * Side };

__attribute__((optnone)) int main(void) {
  int *key = keys(N, Side), *next = NEW(int, Side);
  sweep(N, key, numbers(N));
  scatter(N, key, numbers(N), numbers(N));
  update(N, numbers(N), numbers(N));
  histogram(N, key, NEW(int, Side));
  for (int k = 0; k < Side; k++)
    next[k] = k * N;
  place(N, key, next, NEW(int, Side * N));
  split(N, numbers(N), numbers(N));
  stencil(Side, Side, numbers(N));
  product(Side, numbers(N), numbers(N), numbers(N));
}
