// Optimization records hold what the remarks say as separate fields, and also
// the properties that a loop verifies.
//
// RUN: %clang -O2 -g -fverify-intermediate-code -fpass-plugin=%plugin -c %s -o %t.o \
// RUN:   -foptimization-record-file=%t.yaml -foptimization-record-passes=spwave
// RUN: FileCheck %s --check-prefix=PASSED < %t.yaml
// RUN: FileCheck %s --check-prefix=MISSED < %t.yaml

// PASSED:      --- !Passed
// PASSED-NEXT: Pass: spwave
// PASSED-NEXT: Name: Parallelized
// PASSED:      Line: [[#@LINE+5]],
// PASSED:      Function: divide
// PASSED:      - Inspector: direct
// PASSED:      - Verifies: rowptr never decreases
void divide(int n, const int *rowptr, const int *col, double *val) {
  for (int i = 0; i < n; i++)
    for (int k = rowptr[i]; k < rowptr[i + 1]; k++)
      val[k] /= val[rowptr[col[k]]];
}

void progress(int);

// MISSED:      --- !Missed
// MISSED-NEXT: Pass: spwave
// MISSED-NEXT: Name: UnknownCall
// MISSED:      Line: [[#@LINE+5]],
// MISSED:      Function: chatty
// MISSED:      - Reason: {{.*}}it calls a function {{.*}} (progress)
// MISSED:      - Cause: {{.*}}records.c:[[#@LINE+4]]:5
void chatty(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] += x[from[i]];
    progress(i);
  }
}
