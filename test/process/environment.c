// A variable that libomp would abort on is kept from it, in a forked child too. The
// program's own environment stays as it is.
//
// RUN: %build-both
// RUN: env OMP_NUM_THREADS= %same | FileCheck %s --check-prefixes=CHECK,WARNS
// RUN: env OMP_NUM_THREADS=2x %same | FileCheck %s --check-prefixes=CHECK,WARNS
// RUN: env OMP_NUM_THREADS=2,x %same | FileCheck %s --check-prefixes=CHECK,WARNS
// RUN: env OMP_NUM_THREADS=0 %same | FileCheck %s --check-prefixes=CHECK,WARNS
// RUN: env OMP_NUM_THREADS=99999999999 %same \
// RUN:   | FileCheck %s --check-prefixes=CHECK,WARNS
// RUN: env 'OMP_NUM_THREADS= 3 , 2' %same | FileCheck %s --check-prefixes=CHECK,THREE
// RUN: env GOMP_CPU_AFFINITY=2x KMP_FORCE_REDUCTION=no OMP_DISPLAY_AFFINITY=true \
// RUN:   'OMP_PLACES=!{0}' OMP_NESTED=true %same | FileCheck %s
// RUN: env KMP_AFFINITY=disabled %same | FileCheck %s

// CHECK:      child's status 0
// CHECK:      status 0
// WARNS-NEXT: spwave: warning: OMP_NUM_THREADS='{{.*}}' is not a number from 1 to
// CHECK-NEXT: relax: {{[0-9]+}} threads
// THREE-NEXT: follow: 3 threads

#include "Inputs/loops.h"

SETUP void printVariables(void) {
  for (char **entry = environ; *entry; entry++)
    if (strstr(*entry, "MP_"))
      puts(*entry);
}

__attribute__((optnone)) int main(void) {
  workAndPrint(NULL);
  IN_CHILD(fork, (workAndPrint(NULL), printVariables()));
  printVariables();
}
