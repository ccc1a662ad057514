// The runtime takes no more of the machine than it has a use for.
//
// RUN: %build-both
//
// A loop that is a small part of the program starts no thread.
// RUN: %t.spwave trifle | FileCheck %s --check-prefix=ALONE
// ALONE: threads 1
//
// Nor does a rank of a job that has no core to spare.
// RUN: env -u OMP_NUM_THREADS MPI_LOCALNRANKS=100000 %t.spwave \
// RUN:   | FileCheck %s --check-prefix=ALONE
//
// Idle workers fall asleep, unless the user has asked them to spin.
// RUN: export SPWAVE_SCHEDULE=p2p OMP_NUM_THREADS=2
// RUN: %t.spwave idle | FileCheck %s --check-prefix=ASLEEP
// RUN: env OMP_WAIT_POLICY=active %t.spwave idle | FileCheck %s --check-prefix=SPINS
// ASLEEP: spun 0, block time 200
// SPINS:  block time 2147483647
//
// Workers that keep losing their cores change no result, and keep their affinity.
// RUN: %same busy | FileCheck %s --check-prefix=BUSY
// BUSY: narrowed 0
// BUSY: follow: 2 threads
//
// A report counts every call of a tiny loop, though few reach the runtime.
// RUN: env SPWAVE_SCHEDULE=auto SPWAVE_REPORT=%t.json %t.spwave tiny
// RUN: FileCheck %s --check-prefix=TINY < %t.json
// TINY: "calls": 3000000,
// TINY: "serial_reason": "the loop is too short

#include "Inputs/loops.h"
#include <dirent.h>
#include <dlfcn.h>
#include <time.h>

SETUP double processorSeconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

/// Returns the threads, and counts those that may use fewer processors than this.
SETUP int countThreads(int *narrowed) {
  int count = 0;
  DIR *threads = opendir("/proc/self/task");
  for (struct dirent *entry; (entry = readdir(threads));)
    if (atoi(entry->d_name)) {
      count++;
      *narrowed += countProcessors(atoi(entry->d_name)) < countProcessors(0);
    }
  return count;
}

__attribute__((optnone)) int main(int argc, char **argv) {
  double *x = numbers(Length);
  int narrowed = 0;
  if (CASE("tiny")) {
    for (int call = 0; call < 3000000; call++)
      relax(2, x);
  } else if (CASE("trifle")) {
    for (int call = 0; call < 30; call++) {
      relax(5000, x);
      usleep(20000);
    }
  } else if (CASE("idle")) {
    work();
    double before = processorSeconds();
    usleep(400000);
    int (*blockTime)(void) = dlsym(dlopen("libomp.so.5", RTLD_NOW), "kmp_get_blocktime");
    printf("spun %d, block time %d\n", processorSeconds() - before > 0.03, blockTime());
  } else if (CASE("busy")) {
    pid_t hog = fork();
    if (!hog)
      for (alarm(60);;)
        ;
    for (int round = 0; round < 10; round++)
      workAndPrint(NULL);
    kill(hog, SIGKILL);
    countThreads(&narrowed);
    return printf("narrowed %d\n", narrowed) < 0;
  } else {
    for (int round = 0; round < 5; round++)
      work();
  }
  printf("threads %d\n", countThreads(&narrowed));
}
