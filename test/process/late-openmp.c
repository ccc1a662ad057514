// A program that may change OpenMP's settings, or confine itself, starts libomp
// itself. Its loops get threads from then on.
//
// RUN: %clang -O2 -fopenmp %s -lm -o %t.serial
// RUN: %clang -O2 -fopenmp %spwave %s -lm -o %t.spwave
// RUN: %same early | FileCheck %s --check-prefixes=CHECK,EARLY
// RUN: %same | FileCheck %s --check-prefixes=CHECK,LATE
//
// If it has no parallel region, there is nothing to wait for.
// RUN: %clang -O2 %s -lm -l:libomp.so.5 -o %t.serial
// RUN: %clang -O2 %spwave %s -lm -l:libomp.so.5 -o %t.spwave
// RUN: %same early | FileCheck %s --check-prefix=NONE

// CHECK: team of 3
// EARLY: relax: serial: the program has yet to start its own OpenMP
// LATE:  relax: 3 threads
// NONE:  relax: 2 threads

#include "Inputs/loops.h"

__attribute__((optnone)) int main(int argc, char **argv) {
  workAndPrint(NULL);
  setenv("OMP_NUM_THREADS", "3", 1);
  int members = 0;
#pragma omp parallel reduction(+ : members)
  members++;
  printf("team of %d\n", members);
  for (int round = 0; round < 8 && !CASE("early"); round++)
    workAndPrint(NULL);
}
