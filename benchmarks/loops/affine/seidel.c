//===- seidel.c - Gauss-Seidel on a three-dimensional grid ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A seven-point sweep in place, on a flat array. Every loop reads new values
// behind it and old ones ahead.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

static inline void update(int p, int row, int plane, const double *f,
                          double *u) {
  u[p] = (u[p - plane] + u[p + plane] + u[p - row] + u[p + row] + u[p - 1] +
          u[p + 1] + f[p]) /
         6;
}

#ifndef _OPENMP

KERNEL void sweep(int nz, int ny, int nx, const double *f, double *u) {
  for (int z = 1; z < nz - 1; z++)
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        update((z * ny + y) * nx + x, nx, ny * nx, f, u);
}

#else
#include <omp.h>

// A pipeline: each thread has the same rows of every plane, and follows the
// thread before it one plane behind.
KERNEL void sweep(int nz, int ny, int nx, const double *f, double *u) {
  int slabs = omp_get_max_threads();
#pragma omp parallel for ordered(2) schedule(static, 1)
  for (int slab = 0; slab < slabs; slab++)
    for (int z = 1; z < nz - 1; z++) {
      int first = 1 + (ny - 2) * slab / slabs;
      int end = 1 + (ny - 2) * (slab + 1) / slabs;
#pragma omp ordered depend(sink : slab - 1, z)
      for (int y = first; y < end; y++)
        for (int x = 1; x < nx - 1; x++)
          update((z * ny + y) * nx + x, nx, ny * nx, f, u);
#pragma omp ordered depend(source)
    }
}

#endif

void benchmark(int size, int calls) {
  int nz = size + 2, ny = size + 3, nx = size + 4, points = nz * ny * nx;
  double *f = random_doubles(points, 0, 1e-4),
         *u = random_doubles(points, 1, 2);
  start_timer();
  for (int call = 0; call < calls; call++)
    sweep(nz, ny, nx, f, u);
  stop_timer();
  record_doubles(u, points);
}
