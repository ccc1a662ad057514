// A variable may have no value until the loop gives it one. What the stack held
// before does not matter, with or without link-time optimization.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
// RUN: %clang -O2 -flto=thin -fuse-ld=lld %spwave %s -o %t.spwave
// RUN: %compare | FileCheck %s
// CHECK-DAG: follow: calls=3 scheduled=3
// CHECK-DAG: mark: calls=4 scheduled=4

#include "../Inputs/harness.h"

enum { N = 3000 };

SETUP void soil_stack(int value) {
  volatile int words[512];
  for (int i = 0; i < 512; i++)
    words[i] = value;
  (void)words[0];
}

KERNEL void follow(int n, const int *leads, const int *col, double *x) {
  int leader;
  for (int i = 0; i < n; i++) {
    if (leads[i])
      leader = col[i];
    x[i] += x[leader] / 3;
  }
}

int *volatile escaped;

SETUP void print(const int *value) { printf("%d\n", *value); }

KERNEL void mark(int n, int value, double *x) {
  int found;
  escaped = &found;
  for (int i = 0; i < n; i++) {
    x[i] = x[i] / 3 / (i + 1) / (i + 2) / (i + 3) / (i + 4) / (i + 5);
    if (x[i] < 0)
      found = value;
  }
  print(&found);
}

__attribute__((optnone)) int main(void) {
  double *x = numbers(N + 3);
  int *leads = keys(N, 2), *col = keys(N, N);
  leads[0] = 1;
  for (int round = 0; round < 3; round++) {
    soil_stack(round);
    RUN(follow(N, leads, col, x), x, N);
  }
  x[50] = -1;
  for (int round = 0; round < 2; round++) {
    soil_stack(77);
    mark(N, 5, x);
    mark(N, 77, x);
  }
}
