// Idle workers take no signal. If the program later gives them a parallel region of
// its own, they have the masks that it would have started them with. That holds
// whether it links to libomp or loads it.
//
// RUN: %build-both
// RUN: %same | FileCheck %s
// RUN: env OMP_PROC_BIND=true %same | FileCheck %s
// RUN: %clang -O2 %s -lm -l:libomp.so.5 -o %t.serial
// RUN: %clang -O2 %spwave %s -lm -l:libomp.so.5 -o %t.spwave
// RUN: %same | FileCheck %s
// RUN: %same first | FileCheck %s

// CHECK:         waited for signal 1
// CHECK-COUNT-2: thread 1 blocks SIGUSR1 0, SIGUSR2 1
// CHECK:         status 0
// CHECK:         relax: 2 threads

#include "Inputs/loops.h"
#include <dlfcn.h>

static int Processors[2];

SETUP void describe(int *global, int *thread) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  Processors[*thread] = countProcessors(0);
  if (*thread && global)
    printf("thread %d blocks SIGUSR1 %d, SIGUSR2 %d\n", *thread,
           sigismember(&mask, SIGUSR1), sigismember(&mask, SIGUSR2));
}

SETUP void runRegion(void) {
  static int location[8];
  void (*fork_call)(void *, int, void (*)(int *, int *)) =
      dlsym(dlopen("libomp.so.5", RTLD_NOW), "__kmpc_fork_call");
  fork_call(location, 0, describe);
  printf("processors %d %d\n", Processors[0], Processors[1]);
}

SETUP void block(int signal) {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, signal);
  pthread_sigmask(SIG_BLOCK, &one, NULL);
}

/// Any thread that does not block the signal would die of it.
SETUP void waitForSignal(void) {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, SIGHUP);
  block(SIGHUP);
  kill(getpid(), SIGHUP);
  usleep(20000);
  printf("waited for signal %d\n", sigwaitinfo(&one, NULL));
}

__attribute__((optnone)) int main(int argc, char **argv) {
  if (!CASE("first"))
    workAndPrint(NULL);
  waitForSignal();
  block(SIGUSR2);
  runRegion();
  workAndPrint(NULL);
  runRegion();
}
