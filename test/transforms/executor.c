// The executor asks the runtime for tasks, and runs the loop's own arithmetic.
//
// RUN: %transform | FileCheck %s

// CHECK-LABEL: define internal void @plain.spwave.executor(
// CHECK:       task:
// CHECK-NEXT:    call ptr @spwave_next_task(ptr {{.*}}%worker)
// CHECK-NOT:     {{spwave_roll_back|errno|atomic}}
// CHECK:         call double @llvm.fmuladd.f64(
// CHECK:         store double
// CHECK:         br label %task
// CHECK-NOT:     {{spwave_roll_back|errno|atomic}}
// CHECK:       {{^}}}
void plain(int n, const int *from, const double *val, double *x) {
  for (int i = 0; i < n; i++)
    x[i] -= val[i] * x[from[i]];
}
