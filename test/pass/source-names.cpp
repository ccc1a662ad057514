// Remarks call things what the source does, and give the real cause.
//
// RUN: %remarks -O2 -g -foptimization-record-file=%t.yaml -S -emit-llvm %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s
// RUN: FileCheck %s --check-prefix=RECORD --implicit-check-not=input < %t.yaml

#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

struct Pattern {
  std::vector<int> Start, Column;
};
struct Matrix {
  int Rows;
  Pattern Shape;
};

// RECORD-DAG: X: anti {{.*}}A->Shape.Column(K) and A->Shape.Start(I)
void sweep(const Matrix *A, double *X) {
  for (int I = 0; I < A->Rows; ++I)
    for (int K = A->Shape.Start[I]; K < A->Shape.Start[I + 1]; ++K)
      X[I] -= X[A->Shape.Column[K]];
}

namespace grid {
int Next[100000];
double Field[100000];
} // namespace grid

// RECORD-DAG: Field: anti {{.*}}Next(I)
void follow(int N) {
  for (int I = 0; I < N; ++I)
    grid::Field[I] += grid::Field[grid::Next[I]];
}

unsigned digest(int N, const unsigned *X) {
  unsigned Hash = 0;
  // CHECK-DAG: names.cpp:[[#@LINE+1]]:{{.*}} must keep their order (Hash); see {{.*}}:[[#@LINE+2]]
  for (int I = 0; I < N; ++I)
    Hash = Hash * 31 + X[I];
  return Hash;
}

std::string label(double);
void measure(int N, double *X) {
  // CHECK-DAG: names.cpp:[[#@LINE+1]]:{{.*}} unknown (label); {{.*}}; see
  for (int I = 0; I < N; ++I)
    X[I] = label(X[I]).size();
}

// A call that may be avoided is no exit.
double limit(double);
void clip(int N, double *X) {
  // CHECK-DAG: names.cpp:[[#@LINE+1]]:{{.*}} (limit); {{.*}}see {{.*}}:[[#@LINE+2]]
  for (int I = 0; I < N; ++I)
    X[I] = X[I] > 1 ? limit(X[I]) : X[I] * 2;
}

// Nor does a call in the first iteration make a loop short.
void progress(int N, double *X) {
  // CHECK-DAG: names.cpp:[[#@LINE+1]]:{{.*}} (printf); {{.*}}see {{.*}}:[[#@LINE+4]]
  for (int I = 0; I < N; ++I) {
    X[I] = X[I] / 3 + 1;
    if (I % 100000 == 0)
      std::printf("%d", I);
  }
}

// A loop whose helper is refused has a remark too.
[[gnu::noinline]] static void show(double *Value) { std::printf("%f", *Value); }
void each(int N, double *X) {
  // CHECK-DAG: names.cpp:[[#@LINE+1]]:{{.*}} (printf); {{.*}}see {{.*}}:[[#@LINE-2]]
  for (int I = 0; I < N; ++I)
    show(X + I);
}

double total(const std::vector<double> &X) {
  // CHECK-DAG: stl_numeric.h:{{.*}}; called from {{.*}}names.cpp:[[#@LINE+1]]
  return std::accumulate(X.begin(), X.end(), 0.0);
}
