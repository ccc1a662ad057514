// Under a timer that ticks every millisecond, each kind of loop is interrupted again
// and again. All give the serial result, and come to be scheduled.
//
// RUN: %build-both
// RUN: %same | FileCheck %s

// CHECK:     status 0
// CHECK-DAG: relax: 2 threads
// CHECK-DAG: follow: 2 threads
// CHECK-DAG: count: 2 threads
// CHECK-DAG: distribute: 2 threads

#include "Inputs/loops.h"

KERNEL void count(int n, const int *key, int *counts) {
  for (int i = 0; i < n; i++)
    counts[key[i] + 1]++;
}

KERNEL void distribute(int n, const int *key, int *next, int *order) {
  for (int i = 0; i < n; i++)
    order[next[key[i]]++] = i;
}

SETUP void tick(int signal) { (void)signal; }

__attribute__((optnone)) int main(void) {
  // Each thread's share of this many takes several tiles.
  enum { Items = 1 << 24, Keys = 1000 };
  int *key = keys(Items, Keys), *order = NEW(int, Items);
  signal(SIGALRM, tick);
  ualarm(1000, 1000);
  for (int round = 0; round < 6; round++) {
    int *next = NEW(int, Keys + 1);
    count(Items, key, next);
    for (int k = 0; k < Keys; k++)
      next[k + 1] += next[k];
    distribute(Items, key, next, order);
    SHOW(next, Keys);
    workAndPrint(NULL);
  }
  SHOW(order, Items);
}
