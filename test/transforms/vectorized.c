// Tiles cost no vectorization, and lanes add some.
//
// RUN: %clang -O2 -fno-discard-value-names -fpass-plugin=%plugin -S -emit-llvm %s -o %t
// DEFINE: %{function} = llvm-extract -S %t -o - -func

// The original loop, which runs the short calls, is vectorized as before, and so
// is its copy in the executor.
// RUN: %{function} update | FileCheck %s --check-prefix=VECTOR
// RUN: %{function} update.spwave.executor | FileCheck %s --check-prefix=VECTOR
void update(int n, double a, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

// The sum keeps its order, so only neighbouring sums can share a vector.
// RUN: %{function} matmul.spwave.executor | FileCheck %s --check-prefix=VECTOR
void matmul(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// VECTOR: load <[[#WIDTH:]] x double>
// VECTOR: call <[[#WIDTH]] x double> @llvm.fmuladd
// VECTOR: store <[[#WIDTH]] x double>
