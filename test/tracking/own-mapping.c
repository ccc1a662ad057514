// The program keeps its index array in a mapping of its own, which it commits
// step by step and moves when it is full. That fails across a split mapping.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#define _GNU_SOURCE
#include "../Inputs/harness.h"

enum { Length = 1 << 16 };

// CHECK: moved
// CHECK: sweep: calls=4 scheduled=4 inspections=1
KERNEL void sweep(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += x[from[i]] / 3;
}

SETUP void run(int *from) {
  double *x = numbers(Length);
  for (int i = 0; i < Length; i++)
    from[i] = i / 2;
  for (int call = 0; call < 4; call++)
    sweep(Length, from, x);
  SHOW(x, Length);
}

int main(void) {
  size_t half = Length * sizeof(int);
  char *space =
      mmap(NULL, 2 * half, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(space, half, PROT_READ | PROT_WRITE);
  run((int *)space);
  mprotect(space + half, half, PROT_READ | PROT_WRITE);
  void *moved = mremap(space, 2 * half, 4 * half, MREMAP_MAYMOVE);
  puts(moved == MAP_FAILED ? "stuck" : "moved");
}
