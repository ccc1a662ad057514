// With /dev/shm full, loops run serially. A program can enter a user namespace after
// its loops, which takes a process of one thread.
//
// REQUIRES: namespaces
// RUN: %build-both
// RUN: unshare -rm sh -c 'mount -t tmpfs -o size=4k none /dev/shm && \
// RUN:   head -c 4096 /dev/zero > /dev/shm/filler && exec "$@"' sh %same \
// RUN:   | FileCheck %s --check-prefix=FULL
// RUN: %same unshare | FileCheck %s

// FULL:  status 0
// FULL:  relax: serial: the limits on the process leave no room for threads.
// CHECK: unshare gives 0
// CHECK: relax: 2 threads

#include "Inputs/loops.h"

__attribute__((optnone)) int main(int argc, char **argv) {
  workAndPrint(NULL);
  if (CASE("unshare"))
    printf("unshare gives %d\n", unshare(CLONE_NEWUSER));
  workAndPrint(NULL);
}
