// A call to the runtime makes false what LLVM has inferred for the function and
// for all that call it. Other functions keep their attributes.
//
// RUN: %clang -O1 -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s --check-prefix=BEFORE < %t.ll
// RUN: %opt -passes=spwave -S %t.ll | FileCheck %s

#define APART __attribute__((noinline))

// BEFORE:      Function Attrs: nofree {{.*}} nosync {{.*}} memory(argmem: readwrite)
// BEFORE-NEXT: define {{.*}} @sweep({{.*}} captures(none)
// CHECK:       Function Attrs: noinline norecurse nounwind uwtable{{$}}
// CHECK-NEXT:  define {{.*}} @sweep(i32 noundef %0, ptr noundef readonly %1, ptr noundef %2)
APART void sweep(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += x[from[i]];
}

// BEFORE:      Function Attrs: nofree {{.*}} nosync {{.*}} memory(argmem: readwrite)
// BEFORE-NEXT: define {{.*}} @caller({{.*}} captures(none)
// CHECK:       Function Attrs: noinline norecurse nounwind uwtable{{$}}
// CHECK-NEXT:  define {{.*}} @caller(i32 noundef %0, ptr noundef readonly %1, ptr noundef %2)
APART void caller(int n, const int *from, double *x) { sweep(n + 1, from, x); }

// BEFORE:      Function Attrs: nofree {{.*}} nosync {{.*}} memory(argmem: readwrite)
// BEFORE-NEXT: define {{.*}} @outer({{.*}} captures(none)
// CHECK:       Function Attrs: noinline norecurse nounwind uwtable{{$}}
// CHECK-NEXT:  define {{.*}} @outer(i32 noundef %0, ptr noundef readonly %1, ptr noundef %2)
APART void outer(int n, const int *from, double *x) { caller(n + 1, from, x); }

// CHECK:       Function Attrs: {{.*}}nofree {{.*}} nosync {{.*}} memory(argmem: readwrite)
// CHECK-NEXT:  define {{.*}} @unrelated({{.*}} captures(none)
APART void unrelated(double *x) { *x += 1; }
