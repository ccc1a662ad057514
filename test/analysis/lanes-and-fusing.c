// Lanes share the factors u[j] and v[j]. If they shared the product too, the back
// end would not fuse it as it does in the original. So the copy is pinned.
//
// RUN: %clang -O2 --target=x86_64-linux-gnu -mfma -ffp-contract=fast -S -emit-llvm \
// RUN:   -fpass-plugin=%plugin -Rpass=spwave %s -o %t 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=PINNED --implicit-check-not=fmul < %t
// CHECK: as independent tiles (inspector: none, rows in lockstep: 4)
// PINNED: define {{.*}} @distances.spwave.executor
// PINNED: call {{.*}} @llvm.fma.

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
