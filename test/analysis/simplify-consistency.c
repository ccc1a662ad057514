// Functional consistency: loads from equal addresses give equal values.
//
// RUN: %dependences | FileCheck %s --implicit-check-not=verified

// If to(i) = from(i'), one element of sign would be positive and negative.
// CHECK-LABEL: loop in one_table
// CHECK:       before: 3 conjunctions
// CHECK:       after: 2 unsatisfiable, 0 subsumed, 0 with an equality, 1 unsolved
// CHECK-NEXT:  output { i -> i' : i < i' and to(i) = to(i') and
void one_table(int n, const int *to, const int *from, const int *sign,
               double *x) {
  for (int i = 0; i < n; i++)
    if (sign[to[i]] > 0 && sign[from[i]] < 0)
      x[to[i]] = 2 * x[from[i]];
}

// CHECK-LABEL: loop in two_tables
// CHECK:       after: 0 unsatisfiable, 0 subsumed, 0 with an equality, 3 unsolved
void two_tables(int n, const int *to, const int *from, const int *sign,
                const int *other, double *x) {
  for (int i = 0; i < n; i++)
    if (sign[to[i]] > 0 && other[from[i]] < 0)
      x[to[i]] = 2 * x[from[i]];
}
