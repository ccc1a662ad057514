// An equality that gives one iteration from the other makes the inspector
// direct.
//
// RUN: %dependences | FileCheck %s --implicit-check-not=verified

// CHECK-LABEL: loop in shifted
// CHECK-NEXT:  array x: direct
// CHECK:       after: 1 unsatisfiable, 0 subsumed, 2 with an equality, 0 unsolved
// CHECK-NEXT:  anti { i -> i' : i < i' and i' + 3 = from(i) }
// CHECK-NEXT:  flow { i -> i' : i < i' and i + 3 = from(i') }
void shifted(long n, const int *from, double *x) {
  for (long i = 0; i < n; i++)
    x[i + 3] = 2 * x[from[i]];
}

// to(i) = from(i') is an equality too, but gives neither iteration.
// CHECK-LABEL: loop in permuted
// CHECK-NEXT:  array x: traced
// CHECK:       after: 0 unsatisfiable, 0 subsumed, 0 with an equality, 3 unsolved
void permuted(long n, const int *to, const int *from, double *x) {
  for (long i = 0; i < n; i++)
    x[to[i]] = 2 * x[from[i]];
}
