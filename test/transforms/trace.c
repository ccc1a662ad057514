// The trace reports each access with the index data alone. A branch on a
// computed value counts as taken both ways.
//
// RUN: %transform | llvm-extract -S --func=choose.spwave.trace -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{load double|store |fcmp}}'

// CHECK:     define {{.*}} @choose.spwave.trace(ptr %call, ptr %tracer, i64 %iteration)
// CHECK-DAG: [[LEFT:%[^ ]+]] = getelementptr i32, ptr %left, i64 %iteration
// CHECK-DAG: [[RIGHT:%[^ ]+]] = getelementptr i32, ptr %right, i64 %iteration
// CHECK-DAG: load i32, ptr [[LEFT]]
// CHECK-DAG: load i32, ptr [[RIGHT]]
// CHECK-DAG: call void %report{{[0-9]*}}(ptr {{.*}}%tracer, i32 0,
// CHECK-DAG: call void %report{{[0-9]*}}(ptr {{.*}}%tracer, i32 1,
// CHECK-DAG: call void %report{{[0-9]*}}(ptr {{.*}}%tracer, i32 2,
void choose(int n, const int *left, const int *right, double *x) {
  for (int i = 0; i < n; i++) {
    if (x[i] < 0)
      x[left[i]] = 1;
    else
      x[i] = x[right[i]];
  }
}
