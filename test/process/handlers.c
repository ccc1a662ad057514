// A loop in a signal handler runs serially, however the handler was installed. One
// at the same depth outside a handler is scheduled.
//
// RUN: %build-both
// RUN: %same plain | FileCheck %s
// RUN: %same unblocked | FileCheck %s
// RUN: %same own-stack | FileCheck %s
//
// Without unwind tables, the blocked signal gives the handler away.
// RUN: %clang -O2 -fno-asynchronous-unwind-tables -fno-unwind-tables %spwave %s -lm \
// RUN:   -o %t.spwave
// RUN: %same plain | FileCheck %s

// CHECK:     status 0
// CHECK:     a signal handler or malloc has loops
// CHECK-NOT: inHandler
// CHECK:     relax: 2 threads
// CHECK-NOT: inHandler

#include "Inputs/loops.h"

static double *Data;

KERNEL void inHandler(int n, double *x) {
  for (int i = 0; i < n; i++)
    x[i] = sin(x[i]) + 1;
}

SETUP void handle(int signal) { inHandler(Length - signal, Data); }

__attribute__((optnone)) int main(int argc, char **argv) {
  Data = numbers(Length);
  stack_t own = {malloc(1 << 16), 0, 1 << 16};
  sigaltstack(&own, NULL);
  struct sigaction action = {.sa_handler = handle};
  action.sa_flags = CASE("unblocked")   ? SA_NODEFER | SA_RESETHAND
                    : CASE("own-stack") ? SA_ONSTACK | SA_NODEFER
                                        : 0;
  for (int round = 0; round < 3; round++) {
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
    relax(Length, Data);
  }
  SHOW(Data, Length);
}
