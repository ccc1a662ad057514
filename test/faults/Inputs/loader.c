//===- loader.c - Loads and unloads libraries of kernels ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Usage: loader CALLS LIBRARY...
//
// It does not link to the runtime or to libomp. With ON_THREADS set, each
// library gets a thread that ends after dlclose. With FIRST_KERNEL_ONLY set, it
// runs only one kernel of each.
//
//===----------------------------------------------------------------------===//

#include "kernels.h"
#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int Calls;
static const char *Only;
static void *Address;

static void *visit(void *Path) {
  void *Library = dlopen(Path, RTLD_NOW);
  if (!Library)
    fprintf(stderr, "%s\n", dlerror()), exit(1);
  __typeof__(kernel_name) *Name = dlsym(Library, "kernel_name");
  __typeof__(run_kernel) *Run = dlsym(Library, "run_kernel");
  for (int Index = 0; Name(Index) && !(Only && Index); ++Index)
    printf("%s %016" PRIx64 "\n", Name(Index), Run(Index, Calls));
  Dl_info Place;
  if (dladdr(Run, &Place) && Place.dli_fbase == Address)
    fputs("same address\n", stderr);
  Address = Place.dli_fbase;
  if (dlclose(Library) != 0 || dlopen(Path, RTLD_NOW | RTLD_NOLOAD))
    fputs("the library is still loaded\n", stderr), exit(1);
  return NULL;
}

int main(int argc, char **argv) {
  Calls = atoi(argv[1]);
  Only = getenv("FIRST_KERNEL_ONLY");
  for (int Argument = 2; Argument < argc; ++Argument) {
    pthread_t Thread;
    if (!getenv("ON_THREADS"))
      visit(argv[Argument]);
    else if (pthread_create(&Thread, NULL, visit, argv[Argument]) ||
             pthread_join(Thread, NULL))
      return 1;
  }
}
