// Where columns scatter into other columns, no equality exists, but the
// inspector can still trace whole columns in place of their elements.
//
// RUN: %dependences | FileCheck %s

// CHECK-LABEL: loop in update
// CHECK-NEXT:  array val: traced by segments
// CHECK:       after: 0 unsatisfiable, 0 subsumed, 2 with an equality, 1 unsolved
// CHECK:       verified: colptr never decreases
void update(int n, const int *colptr, const int *row, double *val) {
  for (int j = 0; j < n; j++)
    for (int p = colptr[j]; p < colptr[j + 1]; p++) {
      int target = row[p];
      double scale = val[p];
      for (int q = colptr[target]; q < colptr[target + 1]; q++)
        val[q] -= scale;
    }
}
