//===- reloading.c - Measures the heap while a library is reloaded --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With -DLIBRARY this is the library. The program takes the path of that.
//
//===----------------------------------------------------------------------===//

#include "grid.h"

#ifdef LIBRARY
void sweep(Matrix A, double *X) {
  for (int I = 0; I < A.n; ++I) {
    double Sum = 1;
    for (int J = A.ptr[I]; J < A.ptr[I + 1]; ++J)
      Sum -= A.val[J] * X[A.col[J]];
    X[I] += Sum / 40;
  }
}
#else
#include <dlfcn.h>
#include <malloc.h>

enum { Warming = 4, Reloads = 32 };

static long heapBytes(void) {
  struct mallinfo2 Heap = mallinfo2();
  return Heap.uordblks + Heap.hblkhd;
}

int main(int argc, char **argv) {
  Matrix A = largeGrid(64);
  double *X = numbers(A.n);
  long Before = 0;
  for (int Round = -Warming; Round < Reloads; ++Round) {
    if (Round == 0)
      Before = heapBytes();
    void *Library = dlopen(argv[argc - 1], RTLD_NOW);
    if (!Library)
      return 1;
    ((void (*)(Matrix, double *))dlsym(Library, "sweep"))(A, X);
    dlclose(Library);
  }
  printf("Each load leaves %ld bytes\n", (heapBytes() - Before) / Reloads);
}
#endif
