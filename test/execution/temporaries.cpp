// Arrays that an iteration allocates and frees.
//
// RUN: %clangxx -O2 -g -Wall -Wextra -Werror %s -o %t.serial
// RUN: %clangxx -O2 -g -fverify-intermediate-code %spwave %s -o %t.spwave
// RUN: %compare-by-line | FileCheck %s

#include "../Inputs/harness.h"
#include <vector>

#pragma clang diagnostic ignored "-Wvla"

static inline void mirror(int Count, double *Row, double *Work) {
  for (int J = 0; J < Count; ++J)
    Work[J] += Row[J] / 3;
  for (int J = 0; J < Count; ++J)
    Row[J] += Work[Count - 1 - J];
}

KERNEL void onStack(int N, int M, double *A) {
  // CHECK: temporaries.cpp:[[@LINE+1]]: scheduled
  for (int I = 0; I < N; ++I) {
    double Work[M];
    memset(Work, 0, sizeof Work);
    mirror(M, A + I * M, Work);
  }
}

KERNEL void large(int N, int M, double *A) {
  // CHECK: temporaries.cpp:[[@LINE+1]]: scheduled
  for (int I = 0; I < N; ++I) {
    double Work[20000] = {};
    mirror(M, A + I * M, Work);
  }
}

KERNEL void onHeap(int N, int M, double *A) {
  // CHECK: temporaries.cpp:[[@LINE+1]]: scheduled
  for (int I = 0; I < N; ++I) {
    auto *Work = static_cast<double *>(calloc(M, sizeof(double)));
    if (!Work)
      abort();
    mirror(M, A + I * M, Work);
    free(Work);
  }
}

KERNEL void inVector(int N, int M, double *A) {
  // CHECK: temporaries.cpp:[[@LINE+1]]: scheduled
  for (int I = 0; I < N; ++I) {
    std::vector<double> Work(M, 1);
    mirror(M, A + I * M, Work.data());
  }
}

KERNEL void triangle(int N, int M, double *A) {
  // CHECK: temporaries.cpp:[[@LINE+1]]: scheduled
  for (int I = 0; I < N; ++I) {
    auto *Work = new double[I + 1]();
    mirror(I + 1, A + I * M, Work);
    delete[] Work;
  }
}

// One row needs more than such an array gets.
KERNEL void sparseRows(int N, const int *Start, double *A) {
  // CHECK: temporaries.cpp:[[@LINE+1]]: serial: {{.*}}early exit
  for (int I = 0; I < N; ++I) {
    int Count = Start[I + 1] - Start[I];
    auto *Work = static_cast<double *>(calloc(Count, sizeof(double)));
    mirror(Count, A + Start[I], Work);
    free(Work);
  }
}

// Two of the arrays are alive at once.
KERNEL void handedOn(int N, int M, int Steps, double *A) {
  for (int I = 0; I < N; ++I) {
    double *Old = nullptr;
    for (int Step = 0; Step < Steps; ++Step) {
      auto *New = static_cast<double *>(malloc(M * sizeof(double)));
      for (int J = 0; J < M; ++J)
        A[I * M + J] = New[J] = A[I * M + J] / 2 + (Old ? Old[M - 1 - J] : 1);
      free(Old);
      Old = New;
    }
    free(Old);
  }
}

int main() {
  constexpr int N = 40, M = 50, Long = 300000;
  double *A = numbers(Long + N);
  RUN(onStack(N, M, A), A, N * M);
  RUN(large(N, M, A), A, N * M);
  RUN(onHeap(N, M, A), A, N * M);
  RUN(inVector(N, M, A), A, N * M);
  RUN(triangle(N, M, A), A, N * M);
  RUN(handedOn(N, M, 3, A), A, N * M);
  int *Start = NEW(int, N + 1);
  for (int I = 1; I <= N; ++I)
    Start[I] = I + (I > 7) * Long;
  RUN(sparseRows(N, Start, A), A, Long + N);
}
