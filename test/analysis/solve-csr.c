// Triangular solves by rows gather, so each row names the rows that it needs.
//
// RUN: %dependences | FileCheck %s --implicit-check-not=verified

// CHECK-LABEL: loop in lower
// CHECK-NEXT:  array x: direct
// CHECK-NEXT:  before: 3 conjunctions
// CHECK:       after: 1 unsatisfiable, 0 subsumed, 2 with an equality, 0 unsolved
// CHECK-NEXT:  anti { i -> i' : i < i' and i' = col([[J:[a-z0-9]+]]) and
// CHECK-NEXT:  flow { i -> i' : i < i' and i = col([[J]]') and
// CHECK-SAME:  [[J]]' + 1 < rowptr(i' + 1) and rowptr(i') <= [[J]]' }
void lower(int n, const int *rowptr, const int *col, const double *val,
           const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = b[i];
    int last = rowptr[i + 1] - 1;
    for (int j = rowptr[i]; j < last; j++)
      sum -= val[j] * x[col[j]];
    x[i] = sum / val[last];
  }
}

// A backward loop is numbered by t, from zero in the order in which it runs.
// CHECK-LABEL: loop in upper
// CHECK-NEXT:  array x: direct
// CHECK:       after: {{[0-9]+}} unsatisfiable, 0 subsumed, 2 with an equality, 0 unsolved
// CHECK-NEXT:  anti { t -> t' : t < t' and col([[J:[a-z0-9]+]]) + t' + 1 = [[N:[a-z0-9]+]] and
// CHECK-NEXT:  flow { t -> t' : t < t' and t + col([[J]]') + 1 = [[N]] and
void upper(int n, const int *rowptr, const int *col, const double *val,
           double *x) {
  for (int i = n - 1; i >= 0; i--) {
    double sum = x[i];
    for (int j = rowptr[i] + 1; j < rowptr[i + 1]; j++)
      sum -= val[j] * x[col[j]];
    x[i] = sum / val[rowptr[i]];
  }
}
