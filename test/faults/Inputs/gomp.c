//===- gomp.c - An OpenMP program for GCC that runs the kernels -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: gomp CALLS [LIBRARY]
//
// Runs each kernel outside a parallel region, and then on each thread of one.
// With no library to load, it must have been linked to the kernels. It names on
// stderr the library that runs its regions.
//
//===----------------------------------------------------------------------===//

#include "kernels.h"
#include <dlfcn.h>
#include <inttypes.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Threads = 3 };

int main(int argc, char **argv) {
  int Calls = atoi(argv[1]);
  void *Library = dlopen(argc > 2 ? argv[2] : NULL, RTLD_NOW | RTLD_GLOBAL);
  __typeof__(kernel_name) *Name = dlsym(Library, "kernel_name");
  __typeof__(run_kernel) *Run = dlsym(Library, "run_kernel");
  Dl_info Provider;
  if (!Run || !dladdr(dlsym(RTLD_DEFAULT, "GOMP_parallel"), &Provider))
    return 1;
  fprintf(stderr, "%s\n", strrchr(Provider.dli_fname, '/') + 1);

  // The program's own settings and thread numbers must stay as they are.
  omp_set_num_threads(Threads);
  for (int Index = 0; Name(Index); ++Index) {
    printf("%s %016" PRIx64, Name(Index), Run(Index, Calls));
    uint64_t Hashes[Threads] = {0};
#pragma omp parallel
    {
      uint64_t Hash = Run(Index, Calls);
#pragma omp barrier
      Hashes[omp_get_thread_num()] = Hash + omp_get_num_threads();
    }
    for (int Thread = 0; Thread < Threads; ++Thread)
      printf(" %016" PRIx64, Hashes[Thread]);
    printf(" %d\n", omp_get_max_threads());
  }
}
