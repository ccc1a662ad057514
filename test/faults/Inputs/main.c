//===- main.c - Runs the kernels ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: main CALLS [KERNEL]
//
// Prints a hash for one kernel or for each. Once it says that it has started,
// it needs no more memory of its own.
//
//===----------------------------------------------------------------------===//

#include "kernels.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) static void growStack(void) {
  volatile char Room[1 << 20];
  for (size_t At = sizeof Room; At != 0; At -= 4096)
    Room[At - 1] = 0;
}

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  growStack();
  puts("started");
  for (int Index = 0; kernel_name(Index); ++Index)
    if (argc == 2 || strcmp(argv[2], kernel_name(Index)) == 0)
      printf("%s %016" PRIx64 "\n", kernel_name(Index),
             run_kernel(Index, atoi(argv[1])));
}
