//===- starved.c - Runs the kernels once memory has run out ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: starved CALLS BYTES
//
// Runs the kernels, takes all of the heap but BYTES, and runs them again.
//
//===----------------------------------------------------------------------===//

#include "kernels.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static void runAll(int Calls) {
  for (int Index = 0; kernel_name(Index); ++Index)
    printf("%s %016" PRIx64 "\n", kernel_name(Index), run_kernel(Index, Calls));
}

int main(int argc, char **argv) {
  struct rlimit Before;
  if (argc != 3 || getrlimit(RLIMIT_AS, &Before) != 0)
    return 1;
  runAll(atoi(argv[1]));

  void *volatile Spare = malloc(atoi(argv[2]));
  if (setrlimit(RLIMIT_AS, &(struct rlimit){0, Before.rlim_max}) != 0)
    return 1;
  for (size_t Bytes = 1 << 16; Bytes != 0; Bytes -= Bytes > 1024 ? 1024 : 8)
    for (void *volatile Taken = malloc(Bytes); Taken;)
      Taken = malloc(Bytes);
  free(Spare);
  runAll(atoi(argv[1]));
  return setrlimit(RLIMIT_AS, &Before);
}
