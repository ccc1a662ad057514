// Generated functions are hardened like the function that has the loop, and take on
// what its helpers need.
//
// DEFINE: %{emit} = %clang -O2 -fpass-plugin=%plugin -S -emit-llvm %s -o -
// RUN: %{emit} --target=x86_64-linux-gnu -march=skylake-avx512 -fsanitize=safe-stack \
// RUN:   -mspeculative-load-hardening -mfunction-return=thunk-extern \
// RUN:   -fzero-call-used-regs=used-gpr -fstack-clash-protection \
// RUN:   | FileCheck %s --check-prefixes=CHECK,X86
// RUN: %{emit} --target=aarch64-linux-gnu -ffixed-x18 -fsanitize=shadow-call-stack \
// RUN:   -mbranch-protection=standard | FileCheck %s --check-prefixes=CHECK,ARM
//
// CHECK: define {{.*}} @scatter.spwave.executor({{.*}} #[[OWN:[0-9]+]]
// CHECK: attributes #[[OWN]] =
// X86-SAME: fn_ret_thunk_extern
// X86-SAME: safestack speculative_load_hardening
// X86-SAME: "min-legal-vector-width"="512"
// X86-SAME: "probe-stack"="inline-asm"
// X86-SAME: "zero-call-used-regs"="used-gpr"
// ARM-SAME: shadowcallstack
// ARM-SAME: "branch-target-enforcement"
// ARM-SAME: "guarded-control-stack"
// ARM-SAME: "sign-return-address"="non-leaf"

__attribute__((noinline, min_vector_width(512))) static void add(const double *a,
                                                                 double *x) {
  *x += *a;
}

void scatter(int n, const int *to, const double *a, double *x) {
  for (int i = 0; i < n; i++)
    add(a + i, x + to[i]);
}
