// The executor only records the operands of a carried sum. `fold` replays the
// very instruction in serial order, so a fused operation stays fused.
//
// RUN: %transform > %t.ll
// DEFINE: %{function} = llvm-extract -S %t.ll -o - --func
//
// RUN: %{function}=norm.spwave.executor \
// RUN:   | FileCheck %s --check-prefix=EXECUTOR --implicit-check-not='{{fmul|fadd}}'
// EXECUTOR:     [[R:%.+]] = fsub double
// EXECUTOR-DAG: store double [[R]], ptr
// EXECUTOR-DAG: store double [[R]], ptr
//
// RUN: %{function}=norm.spwave.fold \
// RUN:   | FileCheck %s --check-prefix=FOLD --implicit-check-not=fsub
// FOLD: [[SUM:%.+]] = phi double
// FOLD: [[R:%.+]] = load double
// FOLD: call double @llvm.fmuladd.f64(double [[R]], double %{{.+}}, double [[SUM]])
// FOLD: store double

double norm(int n, const int *from, double *x) {
  double squares = 0;
  for (int i = 0; i < n; i++) {
    double r = x[i] - x[from[i]];
    x[i] = r;
    squares += r * r;
  }
  return squares;
}
