// Sums, tallies, extrema with their positions and last values, all in inner loops.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#include "../Inputs/harness.h"
#include <math.h>

enum { N = 60, M = 50, Bins = 8 };
double Temporary;

// In the second call the tally lies in the samples, in which the later batches
// then find other numbers.
// CHECK-DAG: batches: calls=2 scheduled=1 {{.*}}array of sums may overlap
KERNEL double batches(int n, int m, const double *samples, double *buffer,
                      double *tally, int gap) {
  double sum = 0;
  for (int b = 0; b < n; b++) {
    for (int k = 0; k < m; k++)
      buffer[k] = exp(sin(samples[b * m + k]));
    for (int k = 1; k < m; k++) {
      double r = log(buffer[k] * buffer[k - 1]);
      if (r > 1.9)
        continue;
      tally[b / 30 * gap + ((int)(r * 40) & (Bins - 1))] += r;
      sum += r * r;
    }
  }
  return sum;
}

// CHECK-DAG: align: calls=1 scheduled=1
KERNEL void align(int n, int m, const int *x, const int *y, int (*h)[M],
                  int *result) {
  int best = 0, row = -1, column = -1;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++) {
      int score = h[i - 1][j - 1] + (x[i] == y[j] ? 2 : -3);
      score = score > h[i - 1][j] - 2 ? score : h[i - 1][j] - 2;
      score = score > h[i][j - 1] - 2 ? score : h[i][j - 1] - 2;
      h[i][j] = score = score > 0 ? score : 0;
      if (score > best)
        best = score, row = i, column = j;
    }
  result[0] = best, result[1] = row, result[2] = column;
}

// CHECK-DAG: last_of_least: calls=2 scheduled=2
KERNEL void last_of_least(int n, int m, int least, const int *a, int *result) {
  int at = -1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (a[i * m + j] <= least)
        least = a[i * m + j], at = i * m + j;
  result[0] = least, result[1] = at;
}

// CHECK-DAG: pivot: calls=1 scheduled=1
KERNEL double pivot(int n, int m, const double *a, int *result) {
  double best = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (fabs(a[i * m + j]) > best)
        best = fabs(a[i * m + j]), result[0] = i, result[1] = j;
  return best;
}

// Only one of the two updates moves the position.
KERNEL void two_updates(int n, int m, const int *a, const int *b, int *result) {
  int best = 0, at = -1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      if (a[i * m + j] > best)
        best = a[i * m + j], at = i * m + j;
      if (b[i * m + j] + i > best)
        best = b[i * m + j] + i;
    }
  result[0] = best, result[1] = at;
}

// CHECK-DAG: last_assigned: calls=1 scheduled=1
KERNEL void last_assigned(int n, int m, double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      if (a[i * m + j] > 1 + i / 100.0)
        a[i * m + j] = 3 * (Temporary = 1 / a[i * m + j]);
}

int main(void) {
  double *a = numbers(N * M + Bins), *buffer = numbers(M), tally[2 * Bins] = {0};
  printf("%a\n", batches(N, M, a + Bins, buffer, tally, Bins));
  PRINT(tally), SHOW(buffer, M);
  printf("%a\n", batches(N, M, a + Bins, buffer, a, 32 * M));
  SHOW(a, N * M + Bins), SHOW(buffer, M);

  int *x = keys(N * M + 9, 4), *h = NEW(int, N * M), result[3] = {0};
  RUN(align(N, M, x, x + 9, (void *)h, result), result, 3);
  RUN(last_of_least(N, M, 9, x, result), result, 3);
  h[17] = -1;
  RUN(last_of_least(N, M, -1, h, result), result, 3);
  a = numbers(N * M);
  a[70] = NAN;
  printf("%a\n", pivot(N, M, a, result));
  PRINT(result);
  RUN(two_updates(N, M, keys(N * M, 30), keys(N * M, 7), result), result, 3);
  RUN(last_assigned(N, M, a), a, N * M);
  SHOW(&Temporary, 1);
}
