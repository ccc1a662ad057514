// ILU0 as in Listing 4 of Venkat et al. docs/properties.md quotes these counts.
//
// RUN: %dependences | FileCheck %s
//
// CHECK-LABEL: loop in factor
// CHECK-NEXT:  array val: direct
// CHECK-NEXT:  before: 16 conjunctions
// CHECK:       after: 8 unsatisfiable, 6 subsumed, 2 with an equality, 0 unsolved
// CHECK-NEXT:  anti { i -> i' : i < i' and i' = col([[K:[a-z0-9]+]]) and rowptr(i) < diag(i) and [[K]] < diag(i) and rowptr(i) <= [[K]] }
// CHECK-NEXT:  flow { i -> i' : i < i' and i = col([[K]]') and rowptr(i') < diag(i') and [[K]]' < diag(i') and rowptr(i') <= [[K]]' }
// CHECK-DAG:   verified: rowptr never decreases
// CHECK-DAG:   verified: rowptr(col([[K]])) <= diag(col([[K]])){{$}}
// CHECK-DAG:   verified: diag(col([[K]])) < rowptr(col([[K]]) + 1)
// CHECK-DAG:   verified: diag(i) <= rowptr(i + 1)
//
// Where the pivot row is known to come earlier, the four anti dependences are
// unsatisfiable too, which gives the paper's count.
//
// RUN: %clang -O1 -g -DLOWER -S -emit-llvm %s -o - \
// RUN:   | %opt -passes='print<spwave-dependences>' -disable-output 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOWER
//
// LOWER:      before: 16 conjunctions
// LOWER:      after: 12 unsatisfiable, 3 subsumed, 1 with an equality, 0 unsolved
// LOWER-NEXT: flow { i -> i' : i < i' and i = col({{[a-z0-9]+}}') and

void factor(int n, const int *rowptr, const int *col, const int *diag,
            double *val) {
  for (int i = 0; i < n; i++)
    for (int k = rowptr[i]; k < diag[i]; k++) {
      int pivot_row = col[k];
#ifdef LOWER
      if (pivot_row >= i)
        continue;
#endif
      val[k] /= val[diag[pivot_row]];
      int mine = k + 1, theirs = diag[pivot_row] + 1;
      while (mine < rowptr[i + 1] && theirs < rowptr[pivot_row + 1]) {
        if (col[mine] == col[theirs])
          val[mine++] -= val[k] * val[theirs++];
        else if (col[mine] < col[theirs])
          mine++;
        else
          theirs++;
      }
    }
}
