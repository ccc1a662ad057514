// The inspector reads index data only once the runtime has admitted it. It touches
// no computed value, and has none of the flags that would let a wild index
// become undefined behaviour.
//
// RUN: %transform > %t.ll
// DEFINE: %{function} = llvm-extract -S %t.ll -o - --func
// DEFINE: %{safe} = --implicit-check-not='{{(load|store) double}}' \
// DEFINE:   --implicit-check-not='{{inbounds .*ptr %(rowptr|col|val|x),}}'

// RUN: %{function}=gather.spwave.inspect | FileCheck %s %{safe} --check-prefix=DIRECT
// DIRECT-NOT: load i32
// DIRECT:     call i32 @spwave_admit(
// DIRECT:     load i32
// DIRECT:     call i32 @spwave_grow_edges(
void gather(int n, const int *rowptr, const int *col, const double *val,
            double *x) {
  for (int i = 0; i < n; i++)
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      x[i] -= val[j] * x[col[j]];
}

// A scatter has no links to report.
// RUN: %{function}=scatter.spwave.inspect | FileCheck %s %{safe} \
// RUN:   --check-prefix=TRACED --implicit-check-not=spwave_grow_edges
// TRACED: call i32 @spwave_admit(
void scatter(int n, const int *rowptr, const int *col, const double *val,
             double *x) {
  for (int i = 0; i < n; i++)
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      x[col[j]] -= val[j] * x[i];
}

// With many index arrays, the runtime checks the windows.
// RUN: %{function}=chase.spwave.inspect | FileCheck %s %{safe} \
// RUN:   --check-prefix=LARGE --implicit-check-not=spwave_admit
// LARGE-NOT: load i32
// LARGE:     call i32 @spwave_extend(
// LARGE:     load i32
void chase(int n, const int *a, const int *b, const int *c, const int *d,
           const int *e, const int *f, const int *g, double *x) {
  for (int i = 0; i < n; i++)
    x[i] -= x[a[b[c[d[e[f[g[i]]]]]]]];
}
