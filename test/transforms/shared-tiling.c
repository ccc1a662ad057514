// Tiled loops share the bounds and counts that come out the same.
//
// RUN: %clang -O1 -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=spwave -S %t.ll | FileCheck %s

// CHECK: @spwave.tiling = {{.*}} ptr @add.spwave.bound, ptr null }
// CHECK: @spwave.tiling.{{.*}} ptr @add.spwave.bound, ptr null }
// CHECK: @spwave.tiling.{{.*}} ptr @strided.spwave.bound, ptr null }

void add(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += x[i];
}

void multiply(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] *= x[i];
}

void strided(int n, const double *x, double *y) {
  for (long i = 0; i < n; i++)
    y[i] += x[2 * i];
}

// CHECK: @spwave.tiling.{{.*}} ptr @deal.spwave.count }
// CHECK: @spwave.tiling.{{.*}} ptr @deal.spwave.count }
// CHECK: @spwave.tiling.{{.*}} ptr @deal_halves.spwave.count }

void deal(int n, const int *key, int *next, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[next[key[i]]++] = x[i];
}

void deal_squares(int n, const int *key, int *next, const double *x,
                  double *y) {
  for (int i = 0; i < n; i++)
    y[next[key[i]]++] = x[i] * x[i];
}

void deal_halves(int n, const int *key, int *next, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[next[key[i] >> 1]++] = x[i];
}
