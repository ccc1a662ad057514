// Projection and approximation: an inner loop's accesses become one range.
//
// RUN: %dependences | FileCheck %s

// Both j and the condition on col[j] are gone.
// CHECK-LABEL: loop in clip
// CHECK:       before: 1 conjunctions
// CHECK-NEXT:  output { i -> i' : i < i' and begin(i') < end(i) and begin(i) < end(i') and begin(i) < end(i) and begin(i') < end(i') }
void clip(int n, const int *begin, const int *end, const int *col,
          double *val) {
  for (int i = 0; i < n; i++)
    for (int j = begin[i]; j < end[i]; j++)
      if (col[j] > i)
        val[j] = 0;
}

// Here the address is col(j), which no bound on j confines, so j stays.
// CHECK-LABEL: loop in scatter
// CHECK:       before: 1 conjunctions
// CHECK-NEXT:  output { i -> i' : i < i' and col([[J:[a-z0-9]+]]) = col([[J]]') and
void scatter(int n, const int *begin, const int *end, const int *col,
             double *x) {
  for (int i = 0; i < n; i++)
    for (int j = begin[i]; j < end[i]; j++)
      x[col[j]] = i;
}
