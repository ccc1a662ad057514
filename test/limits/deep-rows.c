// Rows within rows, six deep. The relations between the deepest accesses have too
// many unknowns, and are left to the inspector. Working on them would use up isl's
// budget before the simpler relations had been solved.
//
// RUN: %clang -O2 -fno-unroll-loops -fno-vectorize -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes='print<spwave-dependences>' -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s
//
// CHECK: traced by segments
// CHECK: after: {{.*}} 12 with an equality

#define ROW(inner)                                                             \
  for (int j = ptr[k], end = ptr[k + 1]; j < end; j++) {                       \
    int k = col[j];                                                            \
    val[j] -= val[ptr[k]];                                                     \
    inner                                                                      \
  }

void deep(int n, const int *ptr, const int *col, double *val) {
  for (int k = 0; k < n; k++)
    ROW(ROW(ROW(ROW(ROW(ROW())))))
}
