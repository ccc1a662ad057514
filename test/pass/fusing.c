// A loop is accepted only if the back end has no choice in what it fuses.
//
// DEFINE: %{verify} = %remarks -O2 -S -emit-llvm %s -o %t
// RUN: %{verify} --target=x86_64-linux-gnu -mfma -ffp-contract=fast \
// RUN:   -Xclang -verify=free,x86
// RUN: %{verify} --target=aarch64-linux-gnu -ffp-contract=fast \
// RUN:   -Xclang -verify=free,arm
// RUN: %{verify} --target=x86_64-linux-gnu -ffp-contract=fast -Xclang -verify=fixed,x86
// RUN: %{verify} --target=x86_64-linux-gnu -mfma -Xclang -verify=fixed,x86

void one_product(int n, const int *from, const double *a, double *x) {
  // arm-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) // x86-remark {{parallelized}}
    x[i] -= a[i] * x[from[i]];
}

void two_products(int n, const int *from, const double *a, double *x) {
  // free-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) // fixed-remark {{parallelized}}
    x[i] = a[i] * x[from[i]] + 0.3 * x[i];
}

void two_uses(int n, const int *from, double *x, double *y) {
  // free-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) { // fixed-remark {{parallelized}}
    double product = 0.3 * x[from[i]];
    x[i] += product;
    y[i] -= product;
  }
}

double used_afterwards(int n, const int *from, double *x) {
  double product = 0;
  // free-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) // fixed-remark {{parallelized}}
    x[i] += product = 0.3 * x[from[i]];
  return product;
}

void invariant_product(int n, int m, const int *from, const double *a,
                       double *x) {
  // free-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) // fixed-remark {{parallelized}}
    for (int j = 0; j < m; j++) // free-remark {{may fuse}}
      x[i * m + j] = x[from[i] * m + j] + 0.3 * a[i];
}

// A reversal may come between the vector of products and its sum.
void against_the_grain(int n, const double *a, double *x) {
  // free-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) // fixed-remark {{parallelized}}
    x[i] += 0.3 * a[n - i];
}

void with_the_grain(int n, const double *a, double *x) {
  // arm-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) // x86-remark {{parallelized}}
    x[i] += 0.3 * a[i];
}

// Under -ffp-contract=fast the back end does not heed the pragma.
void pragma_ignored(int n, const int *from, const double *a, double *x) {
#pragma clang fp contract(off)
  // free-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) // fixed-remark {{parallelized}}
    x[i] = a[i] * x[from[i]] + 0.3 * x[i];
}

// The vectorizer's checks for overlaps let the two products merge.
void written_twice(int n, const double *a, const double *b, double *x,
                   double *y) {
  // free-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) { // fixed-remark {{parallelized}}
    x[i] = a[i] * b[i];
    y[i] += a[i] * b[i];
  }
}

// Unrolling forwards the first store and deletes it.
void stored_for_now(int n, double a, const double *restrict x,
                    double *restrict y) {
  // free-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) { // fixed-remark {{parallelized}}
    for (int k = 0; k < 32; k++) // free-remark {{too few}}
      y[32 * i + k] = a * x[i + k];
    for (int k = 0; k < 32; k++) // free-remark {{too few}}
      y[32 * i + k] += x[k];
  }
}

double sqrt(double);

// The back end gives the call a branch, which parts the product from its sum.
void root_between(int n, const int *from, const double *a, double *x) {
  // free-remark@+1 {{may fuse}}
  for (int i = 0; i < n; i++) // fixed-remark {{parallelized}}
    x[i] = 0.3 * a[i] + sqrt(x[from[i]]);
}
