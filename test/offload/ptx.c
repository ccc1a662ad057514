// The kernels for NVIDIA's GPUs.
//
// DEFINE: %{loop} =
// DEFINE: %{compile} = %clang --target=x86_64-linux-gnu -O2 -g -fpass-plugin=%plugin \
// DEFINE:   -D%{loop} -c %s -o %t.o
// DEFINE: %{check} = %python %S/Inputs/ptx.py %t.o %t.ptx | FileCheck %s \
// DEFINE:   --implicit-check-not=.ftz --implicit-check-not=.approx --implicit-check-not=.extern \
// DEFINE:   --implicit-check-not='{{(add|sub|mul|div)\.(full\.)?f(32|64)}}' --check-prefixes

#ifdef SWEEP
// A product is fused into its sum just where the host's is.
//
// REDEFINE: %{loop} = SWEEP
// RUN: %{compile} %offload && %{check}=SWEEP,APART --implicit-check-not=fma.
// RUN: %{compile} %offload -mfma && %{check}=SWEEP,FUSED
// RUN: %{compile} %offload -mfma -ffp-contract=off && %{check}=SWEEP,APART --implicit-check-not=fma.
//
// SWEEP:       .target sm_70
// SWEEP-LABEL: .entry spwave_run(
// SWEEP-DAG:   %ctaid.x
// SWEEP-DAG:   bar.sync
// APART-DAG:   mul.rn.f64
// FUSED-DAG:   fma.rn.f64
// SWEEP-DAG:   div.rn.f64
// SWEEP-DAG:   setp.nan.f64
// SWEEP-DAG:   st.global.b64
//
// A thread's words on the tape are 128 bytes apart, and are never written.
//
// SWEEP-DAG:   add.s64 [[NEXT:%rd[0-9]+]], %rd{{[0-9]+}}, 128;
// SWEEP-DAG:   ld.global.nc.b32
// SWEEP-LABEL: .entry spwave_pack(
// SWEEP-NOT:   .f64
// SWEEP:       st.global.b32
//
// Without the option there is no kernel.
//
// RUN: %{compile} && %python %S/Inputs/ptx.py %t.o %t.ptx | count 0
void sweep(int n, const int *rowptr, const int *col, const double *val,
           const double *diagonal, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = x[i];
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum -= val[j] * x[col[j]];
    x[i] = sum / diagonal[i];
  }
}
#endif

#ifdef ROOTS
// No flag makes a kernel flush denormals, or estimate a root or a quotient.
//
// REDEFINE: %{loop} = ROOTS
// RUN: %{compile} %offload && %{check}=ROOTS
// RUN: %{compile} %offload -ffast-math -fdenormal-fp-math=preserve-sign && %{check}=ROOTS
//
// ROOTS-DAG: sqrt.rn.f32
// ROOTS-DAG: div.rn.f32
float sqrtf(float);
void roots(int n, const int *from, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i] = y[i] / sqrtf(x[from[i]]);
}
#endif
