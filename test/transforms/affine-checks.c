// An affine loop has no inspector. A function with no loop gives the extents of
// its arrays, and a short call gets no further than one comparison.
//
// RUN: %transform -o %t
// RUN: FileCheck %s --implicit-check-not='{{spwave\.(inspect|trace)}}' < %t
// RUN: FileCheck %s --check-prefix=NEST < %t

// CHECK: @spwave.tiling = {{.*}} ptr @update.spwave.bound

// CHECK-LABEL: define {{.*}} void @update(
// CHECK-NOT:     call {{.*}} @spwave_
// CHECK:         [[LEAST:%.+]] = load atomic i64, ptr @spwave.loop monotonic
// CHECK-NEXT:    [[LONG:%.+]] = icmp uge i64 %trips, [[LEAST]]
// CHECK-NEXT:    br i1 [[LONG]], label %spwave.prepare, label %spwave.serial
// CHECK:       spwave.serial:
// CHECK-NEXT:    phi i1
// CHECK-NEXT:    br label %for.body

// CHECK-LABEL: define internal i32 @update.spwave.bound(
// CHECK-NOT:     {{br |load double}}
// CHECK:         ptrtoint ptr %y
// CHECK-NOT:     {{br |load double}}
// CHECK:         ptrtoint ptr %x
// CHECK-NOT:     {{br |load double}}
// CHECK:         ret i32
void update(int n, double a, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

// The size of a nest counts its inner iterations too.
// NEST-LABEL: define {{.*}} void @columns(
// NEST-NOT:     call {{.*}} @spwave_
// NEST:         %size = mul i64 %trips,
// NEST-NOT:     call {{.*}} @spwave_
// NEST:         [[LONG:%.+]] = icmp uge i64 %size,
// NEST-NEXT:    br i1 [[LONG]], label %spwave.prepare, label %spwave.serial

// NEST-LABEL: define internal i32 @columns.spwave.bound(
// NEST-NOT:     {{br |load double}}
// NEST:         store i64 %{{.+}}, ptr %shape
// NEST-NOT:     {{br |load double}}
// NEST:         ret i32
void columns(int n, int m, double *u) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      u[i * m + j] += u[(i - 1) * m + j];
}
