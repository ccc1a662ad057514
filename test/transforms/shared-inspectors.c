// Loops share the inspectors that come out the same, and keep their executors.
//
// RUN: %clang -O1 -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=spwave -S %t.ll | FileCheck %s --implicit-check-not=define

// CHECK: @llvm.global_dtors = appending global [1 x {{.*}} i32 101, ptr @spwave.unload,
// CHECK: @spwave.info = {{.*}} ptr @add.spwave.inspect, ptr @add.spwave.trace, {{.*}} ptr @add.spwave.resume }
// CHECK: @spwave.info.{{.*}} ptr @add.spwave.inspect, ptr @add.spwave.trace, {{.*}} ptr @subtract.spwave.resume }
// CHECK: @spwave.info.{{.*}} ptr @shifted.spwave.inspect, ptr @shifted.spwave.trace,
// CHECK: @spwave.info.{{.*}} ptr @wide.spwave.inspect, ptr @wide.spwave.trace,
// CHECK: @spwave.info.{{.*}} ptr @for_avx.spwave.inspect, ptr @for_avx.spwave.trace,
// CHECK-COUNT-24: define

void add(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = x[from[i]] + 3;
}

void subtract(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = 5 - x[from[i]];
}

// These differ from the first in an offset, a signedness and a target.
void shifted(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = x[from[i] + 1] + 3;
}

void wide(int n, const unsigned *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = x[from[i]] + 3;
}

__attribute__((target("avx"))) void for_avx(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = x[from[i]] + 3;
}
