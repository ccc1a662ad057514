// Only the executor can see an exit on a computed value. It gives up the call.
//
// RUN: %transform | FileCheck %s

// CHECK-LABEL: define internal void @divide.spwave.executor(
// CHECK:         [[ZERO:%.+]] = fcmp oeq double %{{.+}}, 0.0
// CHECK:         br i1 [[ZERO]], label %rollback
// CHECK:         fdiv double
// CHECK:       rollback:
// CHECK-NEXT:    call void @spwave_roll_back(
int divide(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) {
    if (x[from[i]] == 0)
      return i;
    x[i] /= x[from[i]];
  }
  return -1;
}
