// The executor prefetches rows, in the direction in which the loop takes them.
//
// RUN: %transform > %t.ll
// RUN: llvm-extract -S --func=forward.spwave.executor %t.ll -o - \
// RUN:   | FileCheck %s -DSIGN=
// RUN: llvm-extract -S --func=backward.spwave.executor %t.ll -o - \
// RUN:   | FileCheck %s -DSIGN=-
//
// CHECK:      [[ROW:%.+]] = getelementptr i8, ptr %val, i64 %
// CHECK:      [[AHEAD:%.+]] = getelementptr i8, ptr [[ROW]], i64 [[SIGN]]{{[1-9][0-9]*$}}
// CHECK-NEXT: call void @llvm.prefetch.p0(ptr {{.*}}[[AHEAD]],

void forward(int n, const int *rowptr, const int *col, const double *val,
             double *x) {
  for (int i = 0; i < n; i++)
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      x[i] -= val[j] * x[col[j]];
}

void backward(int n, const int *rowptr, const int *col, const double *val,
              double *x) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      x[i] -= val[j] * x[col[j]];
}
