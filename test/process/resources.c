// Loops are scheduled with 3 KiB of the caller's stack, with much thread-local
// data, and beside a stand-in for an OpenMP function.
//
// RUN: %clang -O2 -Wl,-z,now %s -lm -o %t.serial
// RUN: %clang -O2 -Wl,-z,now -rdynamic %spwave %s -lm -o %t.spwave
// RUN: %same | FileCheck %s

// CHECK: status 0
// CHECK: relax: 2 threads
// CHECK: follow: 2 threads

#include "Inputs/loops.h"
#include <ucontext.h>

_Thread_local double Buffer[2 << 20];

int omp_get_max_threads(void) { return 1; }

static double *Data;
static int *From;

SETUP void onCoroutine(void) {
  relax(Length, Data);
  follow(Length, From, Data);
}

__attribute__((optnone)) int main(void) {
  enum { Guard = 1 << 20, Bytes = 3 << 10 };
  Data = numbers(Length);
  From = keys(Length, Length);
  char *stack = mmap(NULL, 2 * Guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(stack + Guard, Bytes, PROT_READ | PROT_WRITE);
  ucontext_t outer, inner;
  getcontext(&inner);
  inner.uc_stack = (stack_t){stack + Guard, 0, Bytes};
  inner.uc_link = &outer;
  makecontext(&inner, onCoroutine, 0);
  swapcontext(&outer, &inner);
  Buffer[1] = Data[1];
  SHOW(Data, Length);
}
