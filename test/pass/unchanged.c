// A module with no transformed loop compiles to the same object as without the
// plugin, however far the analysis of its loops has got.
//
// RUN: %clang -O2 -g -c %s -o %t.plain
// RUN: %remarks -O2 -g -c %s -o %t.plugin 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: cmp %t.plain %t.plugin
//
// Nor does the pass leave a declaration or any other trace in the IR.
// RUN: %clang -O1 -g -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=verify -S %t.ll -o %t.before
// RUN: %opt -passes=spwave -S %t.ll -o %t.after
// RUN: diff %t.before %t.after

// CHECK-DAG: remark: loop stays serial: most of its work is
void affine(int n, double *x) {
  for (int i = 1; i < n; i++)
    x[i] += x[i - 1];
}

void progress(int);

// CHECK-DAG: remark: loop stays serial: it calls a function
void refused_early(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] += x[from[i]];
    progress(i);
  }
}

__attribute__((noinline)) static double dot(int begin, int end, const int *col,
                                            const double *x) {
  double sum = 0;
  for (int j = begin; j < end; j++)
    sum += x[col[j]];
  return sum;
}

// CHECK-DAG: remark: loop stays serial: each iteration uses a variable
void refused_late(int n, const int *rowptr, const int *col, const double *x,
                  double *y) {
  double last = 1;
  for (int i = 0; i < n; i++)
    y[i] = last *= dot(rowptr[i], rowptr[i + 1], col, x);
}
