// A triangular solve by columns scatters. Two columns conflict if they share a
// row, and neither can name the other, so the inspector has to trace.
//
// RUN: %dependences | FileCheck %s --implicit-check-not=verified

// CHECK-LABEL: loop in solve
// CHECK-NEXT:  array x: traced
// CHECK-NEXT:  before: 4 conjunctions
// CHECK:       after: 1 unsatisfiable, 0 subsumed, 2 with an equality, 1 unsolved
// CHECK-NEXT:  output { j -> j' : j < j' and j = row([[P:[a-z0-9]+]]') and
// CHECK-NEXT:  output { j -> j' : j < j' and j' = row([[P]]) and
// CHECK-NEXT:  output { j -> j' : j < j' and row([[P]]) = row([[P]]') and
void solve(int n, const int *colptr, const int *row, const double *val,
           double *x) {
  for (int j = 0; j < n; j++) {
    double xj = x[j] /= val[colptr[j]];
    for (int p = colptr[j] + 1; p < colptr[j + 1]; p++)
      x[row[p]] -= val[p] * xj;
  }
}
