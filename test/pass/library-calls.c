// A loop stays serial if LLVM may yet give a math function a constant that changes
// its result.
//
// DEFINE: %{verify} = %remarks -O2 -S -emit-llvm %s -o %t
// RUN: %{verify} -Xclang -verify=expected,host
// RUN: %{verify} -fno-math-errno -Xclang -verify=expected,host
// RUN: %{verify} --target=riscv64-linux-gnu -Xclang -verify=expected,cross

double pow(double, double), tanh(double);
float log10f(float), tanhf(float);

static const double exponents[64] = {2, -1, 0.5};

void table(int n, const int *from, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{constant argument in one copy}}
    for (int k = 0; k < 64; k++)
      y[64 * from[i] + k] = pow(y[i], exponents[k]);
}

void never_unrolled(int n, const int *from, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
#pragma clang loop unroll(disable) vectorize(disable)
    for (int k = 0; k < 64; k++)
      y[64 * from[i] + k] = pow(y[i], exponents[k]);
}

void argument(int n, double p, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] = pow(y[i], p);
}

void literal(int n, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] = pow(y[i], 1.5);
}

void single_precision(int n, float *y) {
#pragma unroll 2
  for (int i = 1; i < n; i++) // expected-remark {{constant argument in one copy}}
    y[i] *= log10f(0.3f * i);
}

// The compiler folds this with its own math library.
void double_precision(int n, double *y) {
#pragma unroll 2
  // cross-remark@+1 {{constant argument in one copy}}
  for (int i = 1; i < n; i++) // host-remark {{parallelized}}
    y[i] *= tanh(0.3 * i);
}

void exact_at_first(int n, float *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] *= tanhf(0.3f * i);
}

double outside_the_loop(int n, double p, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] /= 3;
  return pow(y[0], p);
}

__attribute__((noinline)) double never_inlined(int n, double p, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] /= 3;
  return pow(y[0], p);
}

void periodic(int n, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{constant argument in one copy}}
    y[i] = pow(y[i], 1 + i % 2);
}

void alternating(int n, const int *from, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{constant argument in one copy}}
    for (int j = from[i], p = 1; j < from[i + 1]; j++, p ^= 3)
      y[j] = pow(y[j], p);
}

double setting = 2;

// Other code may have the setting as a constant, unless its address escapes.
void reads_setting(int n, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] /= setting;
}

__attribute__((const)) double elsewhere(double, double);

void other_file(int n, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] = elsewhere(y[i], 2);
}

void shifted_out(int n, const int *from, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{constant argument in one copy}}
    for (int k = 0, bits = from[i] & 7; k < 40; k++, bits >>= 1)
      y[from[i] + k] = pow(y[i], 2 + bits);
}

// What the first loop's dispatch computes is no reason to refuse the second.
void two_loops(int n, const double *x, double *y) {
  // cross-remark@+1 {{not known how this target}}
  for (int i = 0; i < n; i++) // host-remark {{parallelized}}
    y[i] += x[i] * x[i];
  // cross-remark@+1 {{not known how this target}}
  for (int i = 0; i < n; i++) // host-remark {{parallelized}}
    y[i] -= x[i] * y[i];
}

struct settings {
  double scale, exponent;
};

void passed_setting(const struct settings *s, int n, double *y) {
  for (int i = 0; i < n; i++) // expected-remark {{parallelized}}
    y[i] /= s->scale;
}
