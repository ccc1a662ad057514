// Each thread has its own errno, so the executor passes on what a call leaves.
//
// RUN: %transform | FileCheck %s

// CHECK-LABEL: define internal void @roots.spwave.executor(
// CHECK:         [[ERRNO:%.+]] = {{.*}}call ptr @__errno_location()
// CHECK:         call double @sqrt(
// CHECK:         load volatile i32, ptr [[ERRNO]]
// CHECK:         call void @spwave_note_errno(ptr {{.*}}, i64 %iteration)

#include <math.h>

void roots(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = sqrt(x[from[i]]);
}
