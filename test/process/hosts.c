// A process is the same with no thread-specific key left, from deep in a recursion,
// and if it forks while other threads are in the runtime.
//
// RUN: %build-both
// RUN: %same keys | FileCheck %s --check-prefix=KEYS
// RUN: %same deep | FileCheck %s
// RUN: %same forks | FileCheck %s
//
// Sanitizers find nothing to report, in a forked child or with a run report.
// RUN: %clang -O2 -fsanitize=leak %spwave %s -lm -o %t.spwave
// RUN: %same exits | FileCheck %s
// RUN: %clang -O2 -fsanitize=memory %spwave %s -lm -o %t.spwave
// RUN: %same deep | FileCheck %s --check-prefix=KEYS

// KEYS:  {{^}}status 0
// CHECK: {{^}}status 0
// CHECK: relax: 2 threads

#include "Inputs/loops.h"

SETUP void descend(int depth) {
  depth ? descend(depth - 1) : (void)workAndPrint(NULL);
}

SETUP void *relaxOften(void *x) {
  for (;;)
    relax(64, x);
}

__attribute__((optnone)) int main(int argc, char **argv) {
  for (pthread_key_t key; CASE("keys") && pthread_key_create(&key, NULL) == 0;)
    ;
  descend(CASE("deep") ? 20000 : 0);
  if (CASE("exits"))
    IN_CHILD(fork, (workAndPrint(NULL), exit(0)));
  if (!CASE("forks"))
    return 0;
  start(relaxOften, numbers(64));
  for (int child = 0; child < 100; child++)
    IN_CHILD(fork, relax(64, numbers(64)));
}
