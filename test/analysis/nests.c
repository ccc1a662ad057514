// How affine nests are cut into tiles, as the printer and the remarks tell it.
//
// RUN: %dependences | FileCheck %s
// RUN: %verify-remarks

// CHECK-LABEL: loop in columns at
// CHECK-NEXT:    array u: affine
// CHECK-NEXT:    tiles: pipelined, skew 0, lanes 1 x 1
void columns(int n, int m, double *u) {
  // expected-remark@+1 {{pipeline of tiles (inspector: none)}}
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      u[i * m + j] += u[(i - 1) * m + j];
}

// CHECK-LABEL: loop in ahead at
// CHECK-NEXT:    array u: affine
// CHECK-NEXT:    tiles: pipelined, skew 1, lanes 1 x 1
void ahead(int n, int m, double *u) {
  // expected-remark@+1 {{pipeline of tiles (inspector: none, skew: 1)}}
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 1; j++)
      u[i * m + j] += u[(i - 1) * m + j + 1];
}

// Tiles need no skew here, but lanes do.
// CHECK-LABEL: loop in five_points at
// CHECK-NEXT:    array u: affine
// CHECK-NEXT:    tiles: pipelined, skew 1, lanes 4 x 1
void five_points(int n, int m, double *u) {
  // expected-remark@+1 {{pipeline of tiles (inspector: none, skew: 1, rows in lockstep: 4)}}
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      u[i * m + j] = (u[(i - 1) * m + j] + u[i * m + j - 1] + u[i * m + j + 1] +
                      u[(i + 1) * m + j]) /
                     4;
}

// CHECK-LABEL: loop in diagonal_neighbour at
// CHECK-NEXT:    array u: affine
// CHECK-NEXT:    tiles: pipelined, skew 2, lanes 4 x 1
void diagonal_neighbour(int n, int m, double *u) {
  // expected-remark@+1 {{pipeline of tiles (inspector: none, skew: 2, rows in lockstep: 4)}}
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m - 1; j++)
      u[i * m + j] = u[(i - 1) * m + j + 1] - u[i * m + j - 1];
}

// CHECK-LABEL: loop in steepest at
// CHECK-NEXT:    array u: affine
// CHECK-NEXT:    tiles: pipelined, skew 4, lanes 1 x 1
void steepest(int n, int m, double *u) {
  // expected-remark@+1 {{pipeline of tiles (inspector: none, skew: 4)}}
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m - 4; j++)
      u[i * m + j] += u[(i - 1) * m + j + 4];
}

// CHECK-LABEL: loop in too_steep at
// CHECK-NEXT:    serial: its iterations may use
void too_steep(int n, int m, double *u) {
  // expected-remark@+1 {{in an order that no wavefront can keep}}
  for (int i = 1; i < n; i++)
    // expected-remark@+1 {{as independent iterations}}
    for (int j = 0; j < m - 5; j++)
      u[i * m + j] += u[(i - 1) * m + j + 5];
}

// CHECK-LABEL: loop in padded at
// CHECK-NEXT:    array u: affine
// CHECK-NEXT:    tiles: pipelined, skew 1, lanes 4 x 1
void padded(int n, int m, long pitch, double *u) {
  // expected-remark@+1 {{pipeline of tiles (inspector: none, skew: 1, rows in lockstep: 4)}}
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      u[i * pitch + j] += u[(i - 1) * pitch + j] * u[i * pitch + j - 1];
}

double field[300][200];

// CHECK-LABEL: loop in fixed_size at
// CHECK-NEXT:    array field: affine
// CHECK-NEXT:    tiles: pipelined, skew 1, lanes 4 x 1
void fixed_size(void) {
  // expected-remark@+1 {{pipeline of tiles (inspector: none, skew: 1, rows in lockstep: 4)}}
  for (int i = 1; i < 300; i++)
    for (int j = 1; j < 200; j++)
      field[i][j] += field[i - 1][j] * field[i][j - 1];
}

// Rows that neither depend on each other nor gain from lanes run whole.
// CHECK-LABEL: loop in jacobi at
// CHECK-NEXT:    array v: affine
// CHECK-NOT:     tiles:
void jacobi(int n, int m, const double *u, double *v) {
  // expected-remark@+1 {{independent tiles (inspector: none)}}
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      v[i * m + j] = u[(i - 1) * m + j] + u[(i + 1) * m + j];
}

// CHECK-LABEL: loop in matvec at
// CHECK-NEXT:    array y: affine
// CHECK-NEXT:    tiles: independent, skew 0, lanes 4 x 1
void matvec(int n, int m, const double *a, const double *x, double *y) {
  // expected-remark@+1 {{independent tiles (inspector: none, rows in lockstep: 4)}}
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j] * x[j];
    y[i] = sum;
  }
}

// The middle loop takes over if there are too few rows.
// CHECK-LABEL: loop in matmul at
// CHECK-NEXT:    array c: affine
// CHECK-NEXT:    tiles: independent, skew 0, lanes 1 x 8
void matmul(int n, const double *a, const double *b, double *c) {
  // expected-remark@+1 {{independent tiles (inspector: none, columns in lockstep: 8)}}
  for (int i = 0; i < n; i++)
    // expected-remark@+1 {{independent tiles (inspector: none, rows in lockstep: 4)}}
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// CHECK-LABEL: loop in triangle at
// CHECK-NEXT:    array u: affine
// CHECK-NEXT:    tiles: pipelined, skew 1, lanes 4 x 1
void triangle(int n, double *u) {
  // expected-remark@+1 {{pipeline of tiles (inspector: none, skew: 1, rows in lockstep: 4)}}
  for (int i = 1; i < n; i++)
    for (int j = 1; j < i; j++)
      u[i * n + j] += u[(i - 1) * n + j] * u[i * n + j - 1];
}

// CHECK-LABEL: loop in work_array at
// CHECK-NEXT:    array a: affine
// CHECK-NEXT:    array work: work array, private to each thread
void work_array(int n, int m, double *a, double *work) {
  // expected-remark@+1 {{independent tiles (inspector: none)}}
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      work[j] = a[i * m + j] * 2;
    for (int j = 0; j < m; j++)
      a[i * m + j] += work[m - 1 - j];
  }
}

// CHECK-LABEL: loop in product_of_counters at
// CHECK-NEXT:    serial: a subscript or an inner bound
void product_of_counters(int n, double *u) {
  // expected-remark@+1 {{not a sum of multiples}}
  for (int i = 0; i < n; i++)
    // expected-remark@+1 {{as independent iterations}}
    for (int j = 0; j < n; j++)
      u[i * j] += 1;
}

// The loop over time steps is not the one that is cut.
// CHECK-LABEL: loop in time_steps at
// CHECK-NEXT:    array u: affine
// CHECK-NEXT:    tiles: pipelined, skew 1, lanes 4 x 1
void time_steps(int steps, int n, int m, double *u) {
  for (int t = 0; t < steps; t++)
    // expected-remark@+1 {{pipeline of tiles (inspector: none, skew: 1, rows in lockstep: 4)}}
    for (int i = 1; i < n; i++)
      for (int j = 1; j < m; j++)
        u[i * m + j] += u[(i - 1) * m + j] * u[i * m + j - 1];
}
