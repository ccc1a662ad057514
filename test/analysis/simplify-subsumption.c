// A relation is dropped if another finds the same iteration wherever it would.
//
// RUN: %dependences | FileCheck %s

// The first element of the other row is always read, so it covers the rest.
// CHECK-LABEL: loop in same_row
// CHECK:       before: 5 conjunctions
// CHECK:       after: 1 unsatisfiable, 2 subsumed, 2 with an equality, 0 unsolved
// CHECK-NEXT:  anti { i -> i' : i < i' and i' = from(i) }
// CHECK-NEXT:  flow { i -> i' : i < i' and i = from(i') }
void same_row(int n, const int *rowptr, const int *from, double *val) {
  for (int i = 0; i < n; i++) {
    int other = from[i];
    double sum = val[rowptr[other]];
    for (int j = rowptr[other] + 1; j < rowptr[other + 1]; j++)
      sum += val[j];
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      val[j] = sum;
  }
}

// CHECK-LABEL: loop in two_rows
// CHECK:       before: 5 conjunctions
// CHECK:       after: 1 unsatisfiable, 0 subsumed, 4 with an equality, 0 unsolved
void two_rows(int n, const int *rowptr, const int *from, const int *also,
              double *val) {
  for (int i = 0; i < n; i++) {
    int other = from[i];
    double sum = val[rowptr[also[i]]];
    for (int j = rowptr[other] + 1; j < rowptr[other + 1]; j++)
      sum += val[j];
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      val[j] = sum;
  }
}
