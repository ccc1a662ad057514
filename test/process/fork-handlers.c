// A loop in a fork handler runs serially, since the runtime and libomp hold their locks.
//
// RUN: %build-both
// RUN: %same | FileCheck %s

// CHECK:     child's status 0
// CHECK:     status 0
// CHECK-NOT: refill

#include "Inputs/loops.h"

static double *Table;

KERNEL void refill(void) {
  for (int i = 0; i < Length; i++)
    Table[i] = sin(Table[i]) + 1;
}

__attribute__((optnone)) int main(void) {
  Table = numbers(Length);
  pthread_atfork(refill, refill, refill);
  workAndPrint(NULL);
  IN_CHILD(fork, SHOW(Table, Length));
  SHOW(Table, Length);
}
