// libomp's file in /dev/shm is never left there. So a second copy of libomp may start
// before or after the runtime's.
//
// RUN: %build-both
// RUN: cp -L $(%clang -print-file-name=libomp.so.5) %t.copy.so
// RUN: %same %t.copy.so before | FileCheck %s
// RUN: %same %t.copy.so after | FileCheck %s
// RUN: %same alone | FileCheck %s --check-prefixes=CHECK,ALONE

// ALONE-COUNT-2: has a file: 0
// CHECK:         status 0
// CHECK:         relax: 2 threads

#include "Inputs/loops.h"
#include <dlfcn.h>

SETUP void startCopy(const char *path) {
  int (*threads)(void) =
      dlsym(dlopen(path, RTLD_NOW | RTLD_DEEPBIND), "omp_get_max_threads");
  printf("the copy has %d threads\n", threads());
}

SETUP void lookForFile(void) {
  char path[64];
  sprintf(path, "/dev/shm/__KMP_REGISTERED_LIB_%d_%u", getpid(), getuid());
  printf("has a file: %d\n", access(path, F_OK) == 0);
}

__attribute__((optnone)) int main(int argc, char **argv) {
  if (CASE("before"))
    startCopy(argv[1]);
  workAndPrint(NULL);
  if (CASE("after"))
    startCopy(argv[1]);
  if (CASE("alone")) {
    lookForFile();
    IN_CHILD(fork, (workAndPrint(NULL), lookForFile()));
  }
}
