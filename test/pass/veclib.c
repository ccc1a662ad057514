// A vector library rounds differently from the scalar one, so a loop that might
// use it stays serial.
//
// DEFINE: %{verify} = %remarks --target=x86_64-linux-gnu -O2 -S -emit-llvm %s -o %t
// RUN: %{verify} -Xclang -verify=expected,scalar
// RUN: %{verify} -Xclang -verify=expected,vector -fveclib=libmvec
// RUN: %{verify} -Xclang -verify=expected,vector -fveclib=libmvec -fmath-errno \
// RUN:   -Wno-math-errno-enabled-with-veclib

double sin(double);

void sines(int n, double *x) {
  // scalar-remark@+2 {{loop parallelized}}
  // vector-remark@+1 {{on another thread (a vector math library)}}
  for (int i = 0; i < n; i++)
    x[i] = sin(x[i]);
}

__attribute__((noinline)) static void sine(double *x) { *x = sin(*x); }

void in_helper(int n, double *x) {
  // scalar-remark@+2 {{loop parallelized}}
  // vector-remark@+1 {{on another thread (a vector math library)}}
  for (int i = 0; i < n; i++)
    sine(&x[i]);
}

void no_call(int n, double *x) {
  for (int i = 0; i < n; i++) // expected-remark {{loop parallelized}}
    x[i] *= 3;
}
