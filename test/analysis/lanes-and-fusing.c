// Lanes would share the product u[j] * v[j], which would then not be fused.
//
// RUN: %clang -O2 --target=x86_64-linux-gnu -mfma -ffp-contract=fast -S -o %t \
// RUN:   -fpass-plugin=%plugin -Rpass=spwave %s 2>&1 | FileCheck %s --check-prefix=FUSED
// RUN: %clang -O2 --target=x86_64-linux-gnu -mfma -S -o %t \
// RUN:   -fpass-plugin=%plugin -Rpass=spwave %s 2>&1 | FileCheck %s --check-prefix=PLAIN
// FUSED: as independent tiles (inspector: none)
// PLAIN: as independent tiles (inspector: none, rows in lockstep: 4)

void distances(int n, const double *a, const double *u, const double *v,
               double *y) {
  for (int i = 0; i < n; i++) {
    double s = 0;
    for (int j = 0; j < n; j++) {
      double r = a[i * n + j] - u[j] * v[j];
      s += r * r;
    }
    y[i] = s;
  }
}
