// A process and its threads end as they would without libomp.
//
// RUN: %build-both
// RUN: %same main-ends-first | FileCheck %s
// RUN: %same main-ends-last | FileCheck %s
// RUN: %same relay | FileCheck %s
// RUN: %same destructor | FileCheck %s
// RUN: %same exit-meanwhile | FileCheck %s
// RUN: %same deferred-cancel | FileCheck %s
// RUN: %same asynchronous-cancel | FileCheck %s
// RUN: %same bare-fork | FileCheck %s
// RUN: %same bare-fork-exit | FileCheck %s
// RUN: %same openmp-call | FileCheck %s
// RUN: %same openmp-call-and-sleeper | FileCheck %s

// CHECK: status 0
// CHECK: relax: 2 threads

#include "Inputs/loops.h"
#include <dlfcn.h>
#include <semaphore.h>
#include <stdbool.h>

static pthread_key_t Key;
static sem_t Begun;
static int Rounds;

SETUP void *afterMain(void *main) {
  pthread_join(*(pthread_t *)main, NULL);
  return workAndPrint(NULL);
}

/// Outlives the main thread, and never comes to the runtime.
SETUP void *sleepBriefly(void *unused) {
  usleep(50000);
  return unused;
}

/// libomp is shut down after each of these threads, and started again.
SETUP void *relay(void *main) {
  pthread_join(*(pthread_t *)main, NULL);
  for (int leg = 0; leg < 3; leg++)
    pthread_join(start(workAndPrint, NULL), NULL);
  return NULL;
}

/// It asks for a second turn, which comes after all other keys have had theirs.
SETUP void destroy(void *turn) {
  workAndPrint(NULL);
  if (turn == &Key)
    pthread_setspecific(Key, &Rounds);
}

SETUP void *leaveDestructor(void *works) {
  pthread_setspecific(Key, &Key);
  return works ? workAndPrint(NULL) : NULL;
}

SETUP void *forEver(void *asynchronous) {
  double *x = numbers(Length);
  if (asynchronous)
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  for (relax(Length, x), sem_post(&Begun);;)
    relax(Length, x);
}

SETUP void *cancelItself(void *unused) {
  pthread_cancel(pthread_self());
  Rounds += work() > 0;
  pthread_testcancel();
  Rounds = -1;
  return unused;
}

__attribute__((optnone)) int main(int argc, char **argv) {
  static pthread_t self;
  self = pthread_self();
  if (CASE("main-ends-first") || CASE("relay")) {
    start(CASE("relay") ? relay : afterMain, &self);
    pthread_exit(NULL);
  }
  bool callsOpenMP = CASE("openmp-call") || CASE("openmp-call-and-sleeper");
  if (callsOpenMP)
    ((int (*)(void))dlsym(dlopen("libomp.so.5", RTLD_NOW | RTLD_GLOBAL),
                          "omp_get_max_threads"))();
  workAndPrint(NULL);
  if (CASE("openmp-call-and-sleeper"))
    start(sleepBriefly, NULL);
  if (CASE("main-ends-last") || callsOpenMP)
    pthread_exit(NULL);
  if (CASE("destructor")) {
    pthread_key_create(&Key, destroy);
    pthread_join(start(leaveDestructor, &Key), NULL);
    pthread_join(start(leaveDestructor, NULL), NULL);
  }
  if (CASE("exit-meanwhile") || CASE("asynchronous-cancel")) {
    sem_init(&Begun, 0, 0);
    pthread_t thread = start(forEver, CASE("exit-meanwhile") ? NULL : &Key);
    sem_wait(&Begun);
    usleep(5000);
    if (CASE("asynchronous-cancel"))
      pthread_cancel(thread), pthread_join(thread, NULL);
  }
  if (CASE("deferred-cancel"))
    pthread_join(start(cancelItself, NULL), NULL);
  if (CASE("bare-fork"))
    IN_CHILD(_Fork, workAndPrint(NULL));
  if (CASE("bare-fork-exit"))
    IN_CHILD(_Fork, exit(0));
  printf("%d\n", Rounds);
}
