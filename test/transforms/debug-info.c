// A debugger or profiler sees the body of the loop, at its own line, inlined
// into the executor. The descriptor holds the place of the loop for the report.
//
// RUN: %clang -O1 -g -S -emit-llvm %s -o - | %opt -passes=spwave -S | FileCheck %s
//
// Debug information changes no instruction.
// DEFINE: %{code} = %clang -O2 -fverify-intermediate-code -fpass-plugin=%plugin -c %s
// RUN: %{code} -o %t.o && llvm-objcopy -O binary -j .text %t.o %t.plain
// RUN: %{code} -g -o %t.o && llvm-objcopy -O binary -j .text %t.o %t.debug
// RUN: cmp %t.plain %t.debug
// RUN: llvm-dwarfdump --verify %t.o

// CHECK: c"{{.*}}debug-info.c\00"
// CHECK: @spwave.info = {{.*}} { i32 12, i32 {{[0-9]+}}, ptr {{[^,]+}}, ptr {{[^,]+}}, i32 [[#LOOP:@LINE+2]],
void sweep(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += x[from[i]];
}

// CHECK:     define internal void @sweep.spwave.executor({{.*}} !dbg [[EXECUTOR:![0-9]+]]
// CHECK:     fadd double {{.*}} !dbg [[ADD:![0-9]+]]
// CHECK-DAG: [[EXECUTOR]] = distinct !DISubprogram(name: "sweep.spwave.executor", {{.*}} line: [[#LOOP]], {{.*}} DIFlagArtificial
// CHECK-DAG: [[ADD]] = !DILocation(line: [[#LOOP+1]], {{.*}} inlinedAt: [[SITE:![0-9]+]]
// CHECK-DAG: [[SITE]] = {{.*}}!DILocation(line: [[#LOOP]], scope: [[EXECUTOR]])
