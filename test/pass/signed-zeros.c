// A loop stays serial if fmin or fmax may return either zero, and that can be seen.
//
// DEFINE: %{verify} = %remarks -O2 -S -emit-llvm %s -o %t
// RUN: %{verify} --target=x86_64-linux-gnu -Xclang -verify=expected,open,x86
// RUN: %{verify} --target=aarch64-linux-gnu -Xclang -verify=expected,ordered,arm
// RUN: %{verify} --target=riscv64-linux-gnu -Xclang -verify=expected,open,other

double fmin(double, double), fmax(double, double), fabs(double);

void alone(int n, const double *x, double *y) {
  // other-remark@+2 {{either of +0 and -0}}
  // arm-remark@+1 {{parallelized}}
  for (int i = 0; i < n; i++) // x86-remark {{parallelized}}
    y[i] = fmax(x[i], y[i]);
}

void side_by_side(int n, const double *x, double *y) {
  // ordered-remark@+1 {{parallelized}}
  for (int i = 0; i < n; i++) // open-remark {{either of +0 and -0}}
    y[i] = fmin(x[i], x[i + 1]) * fmin(x[i + 2], x[i + 3]);
}

void sign_is_lost(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] = fabs(fmin(x[i], x[i + 1]) * fmin(x[i + 2], x[i + 3]));
}

void never_zero(int n, const double *x, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] = fmin(x[i], 3) * fmin(x[i + 1], 5);
}

double norm(int n, const double *x) {
  double largest = 0;
  for (int i = 0; i < n; i++) // expected-remark {{parallelized as a reduction}}
    largest = fmax(largest, fabs(x[i]));
  return largest;
}
