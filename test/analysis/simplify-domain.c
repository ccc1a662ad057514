// The branches that lead to an access are facts about its relations.
//
// RUN: %dependences | FileCheck %s --implicit-check-not=verified

// CHECK-LABEL: loop in below
// CHECK:       after: 2 unsatisfiable, 0 subsumed, 1 with an equality, 0 unsolved
// CHECK-NEXT:  flow { i -> i' : i < i' and i = col([[J:[a-z0-9]+]]') and
// CHECK-SAME:  col([[J]]') < i'
void below(long n, const int *rowptr, const int *col, double *x) {
  for (long i = 0; i < n; i++) {
    double sum = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      if (col[j] < i)
        sum -= x[col[j]];
    x[i] = sum;
  }
}

// CHECK-LABEL: loop in above
// CHECK:       after: 2 unsatisfiable, 0 subsumed, 1 with an equality, 0 unsolved
// CHECK-NEXT:  anti { i -> i' : i < i' and i' = col([[J:[a-z0-9]+]]) and
// CHECK-SAME:  i < col([[J]])
void above(long n, const int *rowptr, const int *col, double *x) {
  for (long i = 0; i < n; i++) {
    double sum = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      if (col[j] > i)
        sum -= x[col[j]];
    x[i] = sum;
  }
}
