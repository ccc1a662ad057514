// Whatever is missing or fails, the CPU gives the right result, and the report
// says why. The sweep updates in place, so a call cannot simply be repeated.
//
// RUN: %build-offload
// DEFINE: %{gpu} = %on-devices --only gpu | FileCheck %s -D
//
// CHECK: sweep: calls=6 device=[[CALLS]] {{.*}} why="[[WHY]]
//
// RUN: env SIMULATED_GPU_FAIL=init %{gpu}CALLS=0 -DWHY='the GPU cannot be opened'
// RUN: env SIMULATED_GPU_FAIL=load %{gpu}CALLS=0 -DWHY='the GPU cannot load'
// RUN: env SIMULATED_GPU_FAIL=alloc:3 %{gpu}CALLS=0 -DWHY="the loop's arrays do not fit"
// RUN: env SIMULATED_GPU_FAIL=launch %{gpu}CALLS=0 -DWHY='a launch failed'
// RUN: env SIMULATED_GPU_FAIL=launch:6 %{gpu}CALLS=3 -DWHY='a launch failed'
// RUN: env SIMULATED_GPU_FAIL=upload:4 %{gpu}CALLS=0 -DWHY='a copy to the GPU failed'
// RUN: env SIMULATED_GPU_FAIL=download:5 %{gpu}CALLS=1 -DWHY='a copy from the GPU failed'
//
// Each wait of a call fails in turn.
//
// RUN: for n in $(seq 8 24); do env SIMULATED_GPU_FAIL=sync:$n %on-devices --only gpu \
// RUN:   || exit 1; done | FileCheck %s --check-prefix=WAITS
// WAITS: why="a kernel failed
//
// RUN: env SPWAVE_DEVICE_MEMORY=100K %on-devices \
// RUN:   | FileCheck %s -DCALLS=0 -DWHY="the loop's arrays do not fit"
//
// Each matrix fits, but not both, so each call empties the device.
//
// RUN: env SPWAVE_DEVICE_MEMORY=400K %on-devices two | FileCheck %s --check-prefix=TWO
// TWO: sweep: calls=6 device=6 {{.*}} launches=18 {{.*}} why=""
//
// RUN: env OMP_TARGET_OFFLOAD=disabled %on-devices --only host \
// RUN:   | FileCheck %s -DCALLS=0 -DWHY='there is no GPU, and libomptarget has no host'
//
// An empty file hides each library.
//
// RUN: mkdir -p %t.lib && touch %t.lib/libLLVMOffload.so.22.1 %t.lib/libomptarget.so.22.1
// RUN: env LD_LIBRARY_PATH=%t.lib %{gpu}CALLS=0 -DWHY='a library cannot be loaded'
// RUN: env LD_LIBRARY_PATH=%t.lib %on-devices --only host \
// RUN:   | FileCheck %s -DCALLS=0 -DWHY='a library cannot be loaded'
//
// RUN: %on-devices --schedule p2p \
// RUN:   | FileCheck %s -DCALLS=0 -DWHY='SPWAVE_SCHEDULE is neither auto nor device'

#include "Inputs/sweep.h"

int main(int argc, char **argv) {
  Matrix A[2] = {largeGrid(32), largeGrid(32)};
  double *B = numbers(A->n), *X = numbers(A->n);
  for (int Done = 0; Done < 6; ++Done)
    RUN(sweep(A[CASE("two") && Done % 2], B, X), X, A->n);
}
