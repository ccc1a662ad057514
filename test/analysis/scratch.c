// A work array that each iteration resets is private to each thread, so it
// orders nothing. Without the reset it is an array like any other.
//
// RUN: %dependences | FileCheck %s

// CHECK-LABEL: loop in reset
// CHECK:       array work: private to each thread
void reset(int n, const int *rowptr, const int *col, double *work, double *x) {
  for (int i = 0; i < n; i++) {
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      work[col[j]] += x[col[j]];
    x[i] = work[i];
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      work[col[j]] = 0;
  }
}

// CHECK-LABEL: loop in kept
// CHECK:       array work: traced
void kept(int n, const int *rowptr, const int *col, double *work, double *x) {
  for (int i = 0; i < n; i++) {
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      work[col[j]] += x[col[j]];
    x[i] = work[i];
  }
}
