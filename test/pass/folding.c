// LLVM does not fold a constant product in a sum as the target computes it. A loop
// stays serial if unrolling or inlining could make such a constant in one copy.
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

void constant_arguments(int n, const int *from, double *y) {
  // fma-remark@+1 {{may become a constant}}
  for (int i = 0; i < n; i++) // apart-remark {{parallelized}}
    y[i] = blend(0.1, 0.7, y[from[i]]);
}

void one_constant_argument(int n, const int *from, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] = blend(0.1, y[i], y[from[i]]);
}

struct step {
  double rate, length;
};

__attribute__((noinline)) double advance(const struct step *s, double y) {
  return s->rate * s->length + y;
}

void constants_in_a_local(int n, const int *from, double *y) {
  // fma-remark@+1 {{may become a constant}}
  for (int i = 0; i < n; i++) { // apart-remark {{parallelized}}
    struct step s = {0, 0};
    s.rate = 0.1, s.length = 0.7;
    y[i] = advance(&s, y[from[i]]);
  }
}

void initialized_local(int n, const int *from, double *y) {
  // fma-remark@+1 {{may become a constant}}
  for (int i = 0; i < n; i++) { // apart-remark {{parallelized}}
    struct step s = {0.1, 0.7};
    y[i] = advance(&s, y[from[i]]);
  }
}
