// spwave.h excludes functions and loops, also where they are inlined.
//
// RUN: %remarks -O2 -g -I%root/include -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:
// RUN: %remarks -O2 -g -I%root/include -xc++ -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:
//
// A marker outside any loop is a mistake.
//
// RUN: %clang -O2 -g %spwave -DMISPLACED -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISPLACED

#include <spwave.h>

static void excluded(int N, const int *To, double *X) {
  spwave_exclude_function();
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}excludes it
  for (int I = 0; I < N; ++I)
    X[To[I]] = X[To[I]] / 2 + I;
}

void caller(int N, const int *To, double *X) {
  excluded(N, To, X);
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}[-Rpass=spwave]
  for (int I = 0; I < N; ++I)
    X[To[I]] = X[To[I]] / 3 + I;
}

void twoLoops(int N, const int *To, double *X) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}excludes it
  for (int I = 0; I < N; ++I) {
    spwave_exclude_loop();
    X[To[I]] = X[To[I]] / 2 + I;
  }
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}[-Rpass=spwave]
  for (int I = 0; I < N; ++I)
    X[To[I]] = X[To[I]] / 3 + I;
}

void markedInside(int N, const int *Ptr, const int *Col, double *X) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}excludes it
  for (int I = 0; I < N; ++I)
    for (int K = Ptr[I]; K < Ptr[I + 1]; ++K) {
      spwave_exclude_loop();
      X[Col[K]] -= X[I] / 2;
    }
}

#ifdef MISPLACED
// MISPLACED: :[[@LINE+1]]:{{.*}} warning: spwave_exclude_loop() does nothing here
void misplaced(void) { spwave_exclude_loop(); }
#endif
