// Lanes would share the product u[j] * v[j]. If the back end chooses what to fuse,
// it would then choose otherwise than in the original.
//
// RUN: %clang -O2 --target=x86_64-linux-gnu -mfma -ffp-contract=fast -S -o %t \
// RUN:   -fpass-plugin=%plugin -Rpass-missed=spwave %s 2>&1 | FileCheck %s --check-prefix=FUSED
// RUN: %clang -O2 --target=x86_64-linux-gnu -mfma -S -o %t \
// RUN:   -fpass-plugin=%plugin -Rpass=spwave %s 2>&1 | FileCheck %s --check-prefix=PLAIN
// FUSED: loop stays serial: the compiler may fuse its products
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
