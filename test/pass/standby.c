// The second depth of a nest is transformed only if it may have more rows to share out.
//
// RUN: %remarks -O2 -S -emit-llvm %s -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=remark

#define NEST(a)                                                                \
  for (int k = 0; k < l; k++)                                                  \
    for (int j = 0; j < m; j++)                                                \
      for (int i = 0; i < n; i++)                                              \
        a[k][j][i] += 1;

double cube[64][64][64], slabs[3][900][900];

// CHECK-DAG: standby.c:[[#@LINE+1]]:{{.*}} parallelized
void even(int l, int m, int n) { NEST(cube) }

// CHECK-DAG: standby.c:[[#@LINE+2]]:{{.*}} parallelized
// CHECK-DAG: standby.c:[[#@LINE+1]]:{{.*}} parallelized
void flat(int l, int m, int n) { NEST(slabs) }

// CHECK-DAG: standby.c:[[#@LINE+2]]:{{.*}} parallelized
// CHECK-DAG: standby.c:[[#@LINE+1]]:{{.*}} parallelized
void unknown(int l, int m, int n, double a[][m][n]) { NEST(a) }

// CHECK-DAG: standby.c:[[#@LINE+1]]:{{.*}} parallelized
void narrow(int l, int m, int n, double a[][64][64]) { NEST(a) }
