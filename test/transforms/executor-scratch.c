// The executor uses its thread's copy of a work array, and gives up if an
// iteration misses that copy or leaves it dirty.
//
// RUN: %transform | FileCheck %s

// CHECK-LABEL: define internal void @gather.spwave.executor(
// CHECK:         [[SCRATCH:%.+]] = {{.*}}call ptr @spwave_get_scratch(
// CHECK:         [[COPY:%.+]] = load ptr, ptr [[SCRATCH]]
// CHECK:         getelementptr {{.*}}ptr [[COPY]]
// CHECK:         call void @spwave_roll_back(
void gather(int n, const int *rowptr, const int *col, double *work, double *x) {
  for (int i = 0; i < n; i++) {
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      work[col[j]] += x[col[j]];
    x[i] = work[i];
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      work[col[j]] = 0;
  }
}
