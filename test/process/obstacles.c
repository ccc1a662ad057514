// A loop runs serially where a handler would otherwise run on the wrong thread or too
// late, or where the runtime's own malloc would come back to it.
//
// RUN: %build-both
// RUN: %same protected | FileCheck %s --check-prefix=FAULT
// RUN: %same truncated | FileCheck %s --check-prefix=FAULT
// RUN: %same harmless | FileCheck %s --check-prefix=SCHEDULED
// RUN: %same helper | FileCheck %s --check-prefix=TIMER
// RUN: %same endless | FileCheck %s --check-prefix=ENDLESS
// RUN: %same counted | FileCheck %s --check-prefix=ENDLESS
// RUN: %same collatz | FileCheck %s --check-prefix=ENDLESS
//
// An exit does not wait for ever for another thread's iteration.
// RUN: %same stuck | FileCheck %s --check-prefix=STUCK
//
// RUN: %clang -O2 -DALLOCATOR %s -lm -o %t.serial
// RUN: %clang -O2 -DALLOCATOR %spwave %s -lm -o %t.spwave
// RUN: %same harmless | FileCheck %s --check-prefix=SCHEDULED
//
// So it does if malloc is in another file than its loop.
// RUN: %clang -O2 -DALLOCATOR -DONLY_MALLOC -c %s -o %t.o
// RUN: %clang -O2 -DALLOCATOR -DNO_MALLOC %spwave %s %t.o -lm -o %t.spwave
// RUN: %same harmless | FileCheck %s --check-prefix=SCHEDULED

// FAULT:     on the main thread 1
// FAULT:     relax: serial: the program handles faults
// SCHEDULED: relax: 2 threads
// TIMER:     a signal handler may jump, and another thread could run it
// ENDLESS:   on the main thread 1
// STUCK:     status 3

#ifdef ONLY_MALLOC
#include <pthread.h>
#else
#include "Inputs/loops.h"
#endif
#include <setjmp.h>
#include <sys/time.h>

#ifdef ALLOCATOR
void *__libc_malloc(size_t bytes);
void fill(unsigned *block, size_t count);
static void (*volatile Fill)(unsigned *, size_t) = fill;

#ifndef NO_MALLOC
void *malloc(size_t bytes) {
  static pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&Lock);
  unsigned *block = __libc_malloc(bytes);
  Fill(block, block ? bytes / sizeof *block : 0);
  pthread_mutex_unlock(&Lock);
  return block;
}
#endif
#endif

#ifndef ONLY_MALLOC
KERNEL void fill(unsigned *block, size_t count) {
  for (size_t i = 0; i < count; i++)
    block[i] = i * 2654435761u;
}

KERNEL void collatz(int n, const long *start, long *steps) {
  for (int i = 0; i < n; i++) {
    long count = 0;
    for (long value = start[i]; value != 1; count++)
      value = value % 2 ? 3 * value + 1 : value / 2;
    steps[i] = count;
  }
}

KERNEL void converge(int n, double *x, double limit) {
  for (int i = 0; i < n; i++) {
    double value = x[i];
    while (value < limit)
      value = cos(value);
    x[i] = value;
  }
}

KERNEL void repeat(int n, const double *b, const long *times, double *x) {
  for (int i = 0; i < n; i++) {
    double value = b[i];
    for (long k = 0; k < times[i] + (1L << 50); k++)
      value = cos(value);
    x[i] = value;
  }
}

static sigjmp_buf Escape;

SETUP void escape(int signal) { siglongjmp(Escape, signal); }

SETUP void *idle(void *unused) {
  pause();
  return unused;
}

SETUP void *neverConverge(void *x) {
  converge(Length, x, 5);
  return NULL;
}

__attribute__((optnone)) int main(int argc, char **argv) {
  enum { Bytes = Length * sizeof(double) };
  free(malloc(Bytes));
  int file = memfd_create("x", 0);
  if (ftruncate(file, CASE("truncated") ? Bytes / 4 * 3 : Bytes))
    return 1;
  double *x = mmap(NULL, Bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (CASE("protected"))
    mprotect(x + Length / 4 * 3, Bytes / 4, PROT_READ);
  if (CASE("helper"))
    start(idle, NULL);
  if (CASE("stuck")) {
    start(neverConverge, x);
    usleep(100000);
    return 3;
  }
  signal(SIGSEGV, escape);
  signal(SIGBUS, escape);
  signal(SIGVTALRM, escape);
  if (sigsetjmp(Escape, 1)) {
    printf("on the main thread %d\n", gettid() == getpid());
  } else if (CASE("endless") || CASE("collatz") || CASE("counted")) {
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {0, 100000}}, NULL);
    if (CASE("counted"))
      repeat(Length, NEW(double, Length), NEW(long, Length), x);
    if (CASE("collatz"))
      collatz(Length, NEW(long, Length), NEW(long, Length));
    neverConverge(x);
  } else {
    relax(Length, x);
  }
}
#endif
