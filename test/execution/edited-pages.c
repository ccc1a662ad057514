// Index data this large is not hashed on each call, if the kernel can tell which
// pages have been written. An edit adds dependences, and two loops must notice.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s

#include "../Inputs/harness.h"

enum { Length = 1 << 16, Edited = Length / 2, Edits = 100 };

// CHECK: first: calls=6 scheduled=6 inspections=2
KERNEL void first(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] += x[from[i]] / 3;
}

// CHECK: second: calls=6 scheduled=6 inspections=2
KERNEL void second(int n, const int *from, double *x) {
  for (int i = 0; i < n; i++)
    x[i] -= x[from[i]] / 5;
}

/// One call inspects, one protects the pages, and one relies on that. So after an
/// edit, the pages are protected anew before the second loop looks at them.
SETUP void run(const int *from, double *x) {
  for (int call = 0; call < 3; call++)
    first(Length, from, x);
  for (int call = 0; call < 3; call++)
    second(Length, from, x);
  SHOW(x + Edited, Edits);
}

/// Makes each of `count` iterations read the element `distance` before its own.
SETUP void point(int *from, int start, int count, int distance) {
  for (int i = start; i < start + count; i++)
    from[i] = i - distance;
}

int main(void) {
  int *from = NEW(int, Length);
  double *x = numbers(Length);
  point(from, 0, Length, 0);
  run(from, x);
  point(from, Edited, Edits, 1);
  run(from, x);
}
