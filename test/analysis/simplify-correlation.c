// An offset that is looked up by row is guessed to lie within that row. The
// guess comes from how the arrays are used: their names here say nothing.
//
// RUN: %dependences | FileCheck %s

// CHECK-LABEL: loop in divide
// CHECK-NEXT:  array val: direct
// CHECK:       flow { i -> i' : i < i' and c(b([[K:[a-z0-9]+]]')) < a(i + 1) and a(i) <= c(b([[K]]'))
// CHECK:       after: 1 unsatisfiable, 0 subsumed, 2 with an equality, 0 unsolved
// CHECK-NEXT:  anti { i -> i' : i < i' and i' = b([[K]]) and
// CHECK-NEXT:  flow { i -> i' : i < i' and i = b([[K]]') and
// CHECK-DAG:   verified: a never decreases
// CHECK-DAG:   verified: a(b([[K]])) <= c(b([[K]]))
// CHECK-DAG:   verified: c(b([[K]])) < a(b([[K]]) + 1)
void divide(int n, const int *a, const int *b, const int *c, double *val) {
  for (int i = 0; i < n; i++)
    for (int k = a[i]; k < a[i + 1]; k++)
      val[k] /= val[c[b[k]]];
}
