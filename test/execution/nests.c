// Affine nests as pipelines and as independent tiles. The sides are multiples
// of no number of lanes.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --check-prefix
//
// RUN: %compare apart | %{says}=APART
// APART: columns: calls=1 scheduled=1 inspections=0
// APART: five_points: calls=2 scheduled=2 inspections=0
// APART: jacobi: calls=1 scheduled=1 inspections=0
// APART: matmul: calls=1 scheduled=1 inspections=0
// APART: matvec: calls=1 scheduled=1 inspections=0
// APART: nine_points: calls=1 scheduled=1 inspections=0
// APART: triangle: calls=1 scheduled=1 inspections=0
// APART: work_array: calls=1 scheduled=1 inspections=0
//
// RUN: %compare short-pitch | %{says}=PITCH
// PITCH: five_points: calls=1 scheduled=0 {{.*}} serial="a subscript wraps around, or may run into the next row"
//
// RUN: %compare overlapping | %{says}=OVERLAP
// OVERLAP: jacobi: calls=1 scheduled=0 {{.*}} serial="an array that the loop writes may overlap another"
// OVERLAP: matvec: calls=1 scheduled=0 {{.*}} serial="an array that the loop writes may overlap another"
// OVERLAP: work_array: calls=1 scheduled=0 {{.*}} serial="an array that the loop writes may overlap another"
//
// The serially last call that fails sets errno, though its tile may run first.
// RUN: %compare errno | %{says}=ERRNO
// ERRNO:      EILSEQ
// ERRNO-NEXT: EDOM
// ERRNO-NEXT: ERANGE
// ERRNO: roots: calls=3 scheduled=3 inspections=0

#include "../Inputs/harness.h"
#include <errno.h>
#include <math.h>

enum { Rows = 45, Columns = 67, Size = Rows * (Columns + 3) };

KERNEL void columns(int n, int m, double *u) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      u[i * m + j] -= u[(i - 1) * m + j] / 3;
}

KERNEL void five_points(int n, int m, int pitch, double *u) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++) {
      double *p = &u[i * pitch + j];
      *p = (p[-pitch] + p[-1] + p[1] + p[pitch]) / 4.1;
    }
}

KERNEL void nine_points(int n, int m, double u[n][m]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      u[i][j] =
          (u[i - 1][j - 1] + u[i - 1][j] + u[i - 1][j + 1] + u[i][j - 1] +
           u[i][j + 1] + u[i + 1][j - 1] + u[i + 1][j] + u[i + 1][j + 1]) /
          8.1;
}

KERNEL void triangle(int n, double *u) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < i; j++)
      u[i * n + j] += (u[(i - 1) * n + j] - u[i * n + j - 1]) / 3;
}

KERNEL void jacobi(int n, int m, const double *u, double *v) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 0; j < m; j++)
      v[i * m + j] = (u[(i - 1) * m + j] + u[(i + 1) * m + j]) / 2.1;
}

KERNEL void matvec(int n, int m, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j] * x[j];
    y[i] = sum / m;
  }
}

KERNEL void matmul(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum / n;
    }
}

KERNEL void work_array(int n, int m, double *a, double *work) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      work[j] = a[i * m + j] / 3;
    for (int j = 0; j < m; j++)
      a[i * m + j] -= work[m - 1 - j];
  }
}

KERNEL void roots(int n, int m, const double *d, double *u) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      u[i * m + j] = fmax(log(d[i * m + j]), -2) + (u[(i - 1) * m + j] - u[i * m + j - 1]) / 4;
}

/// The logarithm of zero sets ERANGE, and that of a negative number EDOM. One is
/// taken at the end of a row, and the other at the start of the next.
SETUP void fail(double *u, double earlier, double later) {
  double *d = numbers(Size);
  d[2 * Columns - 1] = earlier;
  d[2 * Columns + 1] = later;
  errno = EILSEQ;
  roots(Rows, Columns, d, u);
  puts(errno == EILSEQ   ? "EILSEQ"
       : errno == EDOM   ? "EDOM"
       : errno == ERANGE ? "ERANGE"
                         : "other");
}

int main(int argc, char **argv) {
  double *u = numbers(Size), *v = numbers(Size + 1) + 1, *w = numbers(Size);
  if (CASE("apart")) {
    RUN(columns(Rows, Columns, u), u, Size);
    RUN(five_points(Rows, Columns, Columns, u), u, Size);
    RUN(five_points(Rows, Columns, Columns + 3, u), u, Size);
    RUN(nine_points(Rows, Columns, (void *)u), u, Size);
    RUN(triangle(Rows, u), u, Size);
    RUN(jacobi(Rows, Columns, u, v), v, Size);
    RUN(matvec(Rows, Columns, u, v, w), w, Size);
    RUN(matmul(Rows, u, v, w), w, Size);
    // The work array ends as the last row leaves it, and no more of it changes.
    work_array(Rows, Columns, u, w);
  } else if (CASE("short-pitch")) {
    five_points(Rows, Columns, Columns - 5, u);
  } else if (CASE("overlapping")) {
    jacobi(Rows, Columns, u, u);
    matvec(Rows, Columns, u, v, v);
    work_array(Rows, Columns, w, w + Columns);
  } else {
    fail(u, 1, 1);
    fail(u, 0, -1);
    fail(u, -1, 0);
  }
  SHOW(u, Size);
  SHOW(v, Size);
  SHOW(w, Size);
}
