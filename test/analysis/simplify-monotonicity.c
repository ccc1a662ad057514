// Rows cannot overlap if their offsets ascend, which is guessed and verified.
//
// RUN: %dependences | FileCheck %s

// CHECK-LABEL: loop in adjacent
// CHECK:       array val: direct
// CHECK-NEXT:  before: 1 conjunctions
// CHECK-NEXT:  output { i -> i' : i < i' and rowptr(i') < rowptr(i + 1) and rowptr(i) < rowptr(i' + 1)
// CHECK-NEXT:  after: 1 unsatisfiable, 0 subsumed, 0 with an equality, 0 unsolved
// CHECK:       verified: rowptr never decreases
void adjacent(int n, const int *rowptr, const int *col, double *val,
              double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum += val[j] *= x[col[j]];
    x[i] = sum;
  }
}

// Nothing says that one of these rows ends where the next begins.
// CHECK-LABEL: loop in separate
// CHECK:       array val: traced
// CHECK:       after: 0 unsatisfiable, 0 subsumed, 0 with an equality, 1 unsolved
// CHECK-NOT:   verified
void separate(int n, const int *begin, const int *end, const int *col,
              double *val, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = begin[i]; j < end[i]; j++)
      sum += val[j] *= x[col[j]];
    x[i] = sum;
  }
}
