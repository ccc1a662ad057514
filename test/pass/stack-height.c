// A loop over a stack that the iteration has filled is no sweep of its own, so
// the loop around it is not taken for a time loop.
//
// RUN: %clang -O2 -g %spwave -Rpass=spwave -c %s -o /dev/null 2>&1 | FileCheck %s

void factor(int n, const int *ptr, const int *col, const double *val,
            const int *parent, const int *start, int *row, double *l, double *d,
            double *x, int *mark, int *filled, int *stack) {
  // CHECK: :[[#@LINE+1]]:3: remark: loop parallelized as wavefronts {{.*}} with a replay
  for (int k = 0; k < n; k++) {
    int top = n;
    mark[k] = k, filled[k] = 0, x[k] = 0;
    for (int p = ptr[k]; p < ptr[k + 1]; p++) {
      int depth = 0;
      x[col[p]] += val[p];
      for (int i = col[p]; mark[i] != k; i = parent[i])
        stack[depth++] = i, mark[i] = k;
      while (depth > 0)
        stack[--top] = stack[--depth];
    }
    double pivot = x[k];
    for (x[k] = 0; top < n; top++) {
      int j = stack[top], count = filled[j]++;
      double entry = x[j];
      x[j] = 0;
      for (int p = 0; p < count; p++)
        x[row[start[j] + p]] -= l[start[j] + p] * entry;
      row[start[j] + count] = k, l[start[j] + count] = entry / d[j];
      pivot -= entry / d[j] * entry;
    }
    d[k] = pivot;
  }
}
