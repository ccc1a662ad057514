// qemu-user says yes to any madvise, and has no userfaultfd. Loops must still be
// scheduled there, notice edits, and keep off memory that would fault.
//
// REQUIRES: qemu
// RUN: %build-both
// RUN: echo 'exec qemu-$(uname -m) %t.spwave "$@"' | sed '1i#!/bin/sh' > %t.qemu
// RUN: chmod +x %t.qemu
// DEFINE: %{compare} = %python %root/test/Inputs/compare.py %t.serial %t.qemu
// RUN: %{compare} edited | FileCheck %s --check-prefix=EDITED
// RUN: %{compare} closed | FileCheck %s --check-prefix=GATHER
// RUN: %{compare} past-the-end | FileCheck %s --check-prefix=GATHER
// RUN: %{compare} writable | FileCheck %s --check-prefix=WRITABLE

#define _GNU_SOURCE
#include "../Inputs/harness.h"
#include <unistd.h>

enum { Length = 1 << 16, Bytes = Length * sizeof(int) };

// EDITED: gather: calls=6 scheduled=6 inspections=2
// GATHER: gather: calls=3 scheduled=0 {{.*}} serial=
KERNEL void gather(int n, const double *on, const int *slot, const int *map,
                   double *x) {
  for (int i = 0; i < n; i++)
    if (on[i] > 0)
      x[map[slot[i]]] = x[map[slot[i]]] / 3 + on[i];
}

// WRITABLE: distribute: calls=1 scheduled=1
KERNEL void distribute(int n, const int *key, int *next, int *order) {
  for (int i = 0; i < n; i++)
    order[next[key[i]]++] = i;
}

SETUP void *mapPages(size_t bytes, int flags, int file) {
  return mmap(NULL, bytes, PROT_READ | PROT_WRITE, flags, file, 0);
}

/// One iteration does not use its slot, which is `unused`.
SETUP void runGather(int *map, int unused, int edits) {
  double *on = numbers(Length), *x = numbers(Length);
  int *slot = keys(Length, Length);
  on[100] = 0;
  slot[100] = unused;
  for (int edit = 0; edit <= edits; edit++) {
    for (int i = 0; i < Length; i++)
      map[i] = i / (2 + edit);
    for (int call = 0; call < 3; call++)
      gather(Length, on, slot, map, x);
  }
  SHOW(x, Length);
}

/// The cursors are probed for writing.
SETUP void runDistribute(void) {
  int next[] = {0, Length}, *order = NEW(int, 2 * Length);
  distribute(Length, keys(Length, 2), next, order);
  SHOW(order, 2 * Length);
}

int main(int argc, char **argv) {
  if (CASE("edited")) {
    runGather(NEW(int, Length), 0, 1);
  } else if (CASE("closed")) {
    int *map = mapPages(2 * Bytes, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    mprotect(map + Length, Bytes, PROT_NONE);
    runGather(map, Length + Length / 2, 0);
  } else if (CASE("past-the-end")) {
    int file = memfd_create("map", 0);
    if (ftruncate(file, Bytes) != 0)
      return 1;
    runGather(mapPages(2 * Bytes, MAP_SHARED, file), Length + Length / 2, 0);
  } else {
    runDistribute();
  }
}
