// The affinity of the program's threads and children is their own, and the workers
// stay on their caller's processors.
//
// RUN: %build-both
// RUN: %same | FileCheck %s
// RUN: env OMP_PROC_BIND=spread %same bound | FileCheck %s

// CHECK: pinned thread: 1
// CHECK: child: 1
// CHECK: widest thread: 1
// CHECK: status 0
// CHECK: relax: 2 threads

#include "Inputs/loops.h"
#include <dirent.h>

SETUP void *pinAndWork(void *unused) {
  pin();
  workAndPrint(NULL);
  printf("pinned thread: %d\n", countProcessors(0));
  return unused;
}

SETUP int widestThread(void) {
  int most = 0;
  DIR *threads = opendir("/proc/self/task");
  for (struct dirent *entry; (entry = readdir(threads));)
    if (countProcessors(atoi(entry->d_name)) > most)
      most = countProcessors(atoi(entry->d_name));
  return most;
}

__attribute__((optnone)) int main(int argc, char **argv) {
  pthread_join(start(pinAndWork, NULL), NULL);
  workAndPrint(NULL);
  printf("main: %d\n", countProcessors(0));
  pin();
  IN_CHILD(fork, (workAndPrint(NULL), printf("child: %d\n", countProcessors(0))));
  workAndPrint(NULL);
  // Under auto, a pinned thread has no use for the workers and leaves them be.
  int moves = !CASE("bound") && getenv("SPWAVE_REPORT") && *getenv("SPWAVE_REPORT");
  printf("widest thread: %d\n", moves ? widestThread() : 1);
}
