// A conjunction with no integer solution is dropped.
//
// RUN: %dependences | FileCheck %s --implicit-check-not=verified

// Odd elements are read and even ones written.
// CHECK-LABEL: loop in interleaved
// CHECK:       array pairs: direct
// CHECK-NEXT:  before: 3 conjunctions
// CHECK-NEXT:  anti { i -> i' : i < i' and 2*i + 3 = 2*i' }
// CHECK:       after: 3 unsatisfiable, 0 subsumed, 0 with an equality, 0 unsolved
void interleaved(long n, const int *from, double *x, double *pairs) {
  for (long i = 0; i < n; i++) {
    x[i] = x[from[i]] + pairs[2 * i + 3];
    pairs[2 * i] = 1;
  }
}

// An even element is read, but only before it is written.
// CHECK-LABEL: loop in overlapping
// CHECK:       array pairs: direct
// CHECK:       after: 2 unsatisfiable, 0 subsumed, 1 with an equality, 0 unsolved
// CHECK-NEXT:  anti { i -> i' : i < i' and i + 2 = i' }
void overlapping(long n, const int *from, double *x, double *pairs) {
  for (long i = 0; i < n; i++) {
    x[i] = x[from[i]] + pairs[2 * i + 4];
    pairs[2 * i] = 1;
  }
}
