// The remarks, and what spwave-report shows of a device.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang -O2 -g %spwave %offload -fsave-optimization-record -Rpass=offload \
// RUN:   -Rpass-missed=offload %s -lm -o program 2>&1 | FileCheck %s --check-prefix=REMARK
// REMARK-DAG: sweep.h:{{.*}} loop can run on a device, by level sets of iterations, from a tape [-Rpass=spwave-offload]
//
// RUN: env %simulated-gpu SPWAVE_SCHEDULE=device SPWAVE_REPORT=run.json ./program
// RUN: %report --all run.json *.opt.yaml | FileCheck %s
// CHECK-DAG: sweep parallel {{.*}} 3 of 3 calls on the device 'Simulated GPU', with 0.6 MB to it and 0.1 MB back
// CHECK-DAG: decay parallel {{.*}} as independent iterations{{$}}
//
// RUN: env %no-gpu SPWAVE_DEVICE_MEMORY=1K SPWAVE_SCHEDULE=device SPWAVE_REPORT=run.json ./program
// RUN: %report --all run.json | FileCheck %s --check-prefix=SMALL
// SMALL: sweep parallel {{.*}} not offloaded: the loop's arrays do not fit

#include "Inputs/sweep.h"
#include <math.h>

KERNEL void decay(int Count, double *X) {
  // REMARK-DAG: report.c:[[#@LINE+1]]:3: remark: loop stays on the CPU: {{.*}} (exp); see {{.*}}report.c:[[#@LINE+2]]
  for (int I = 0; I < Count; ++I)
    X[I] = exp(-X[I]);
}

int main(void) {
  Matrix A = largeGrid(64);
  double *B = numbers(A.n), *X = numbers(A.n);
  decay(A.n, B);
  for (int Done = 0; Done < 3; ++Done)
    sweep(A, B, X);
}
