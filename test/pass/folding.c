// LLVM does not fold a constant product in a sum as the target computes it. A loop
// stays serial if unrolling or peeling could make such a constant in one copy.
//
// DEFINE: %{verify} = %remarks -O2 -S -emit-llvm %s -o %t --target=x86_64-linux-gnu
// RUN: %{verify} -mfma -Xclang -verify=expected,fma,on
// RUN: %{verify} -Xclang -verify=expected,apart,on
// RUN: %{verify} -mfma -ffp-contract=off -Xclang -verify=expected,apart,off

void first_product(int n, double *y) {
  // fma-remark@+1 {{may become a constant}}
  for (int i = 3; i < n; i++) // apart-remark {{parallelized}}
    y[i] += 0.1 * i;
}

void exact_product(int n, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] += 0.1 * i;
}

void three_constants(int n, double *y) {
  // on-remark@+1 {{may become a constant}}
  for (int i = 3; i < n; i++) // off-remark {{parallelized}}
    y[i] /= 0.1 * i + 0.7;
}

void unknown_start(int n, int first, double *y) {
  for (int i = first; i < n; i++) // expected-remark {{parallelized}}
    y[i] += 0.1 * i;
}

void skipped_at_first(int n, const int *from, double *y) {
  for (int i = 3; i < n; i++) // expected-remark {{parallelized}}
    if (i % 3)
      y[i] += 0.1 * i * y[from[i]];
}

void later_trip(const int *from, double *y) {
  // fma-remark@+1 {{may become a constant}}
  for (int i = 0; i < 500; i++) // apart-remark {{parallelized}}
    y[i] = 0.1 * i + y[from[i]];
}

__attribute__((noinline)) double blend(double a, double b, double c) {
  return a * b + c;
}

// The original loop does not see into its helper, and the copy is pinned.
void constant_arguments(int n, const int *from, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] = blend(0.1, 0.7, y[from[i]]);
}

void constant_count(const double *x, double *y) {
  // fma-remark@+1 {{may become a constant}}
  for (int i = 0; i < 100003; i++) // apart-remark {{parallelized}}
    y[i] = 0.1 * i + x[i];
}

void local_table(int n, const double *x, double *y) {
  double weight[40] = {0.1, 0.7};
  weight[5] = x[0];
  // fma-remark@+1 {{may become a constant}}
  for (int i = 0; i < n; i++) // apart-remark {{parallelized}}
    for (int k = 0; k < 40; k++)
      y[40 * i + k] = 0.3 * weight[k] + x[i] / (1 + y[40 * i + k]);
}

void never_copied(int n, double *y) {
#pragma clang loop unroll(disable) vectorize(disable)
  for (int i = 3; i < n; i++) // expected-remark {{parallelized}}
    y[i] += 0.1 * i;
}

void window(int first, int n, const double *x, double *y) {
  // fma-remark@+1 {{may become a constant}}
  for (long i = first; i < n; i++) // apart-remark {{parallelized}}
    for (long j = i; j < i + 48; j++) // fma-remark {{too few}}
      y[j] += x[j] + 0.1 * (j - i);
}
