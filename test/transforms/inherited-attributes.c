// The executor is compiled for the same processor as its function, and is
// instrumented if that is.
//
// RUN: %clang --target=x86_64-linux-gnu -march=haswell -O1 -fsanitize=address \
// RUN:   -fverify-intermediate-code -fpass-plugin=%plugin -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s
//
// CHECK:     define internal void @sweep.spwave.executor({{.*}}) #[[OWN:[0-9]+]]
// CHECK-NOT: {{^}}}
// CHECK:     call void @__asan_report_load8(
// CHECK:     attributes #[[OWN]] = {{.*}} sanitize_address {{.*}} "target-cpu"="haswell" "target-features"="{{.*}}+fma

void sweep(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += x[from[i]];
}
