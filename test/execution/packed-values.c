// A tape must never outlive what it has copied. The values here are large enough
// for their pages to be tracked, and each case changes one of them between calls.
//
// DEFINE: %{check} = FileCheck %s --check-prefix
// RUN: %build-both -pthread
// RUN: %compare store | %{check}=EDITED
// RUN: %compare memcpy | %{check}=EDITED
// RUN: %compare read | %{check}=EDITED
// RUN: %compare thread | %{check}=EDITED
// RUN: %compare loop | %{check}=EDITED
// RUN: %compare moved | %{check}=EDITED
// RUN: %compare shifted | %{check}=EDITED
// RUN: %compare discarded | %{check}=EDITED
// RUN: env SPWAVE_TRACK_PAGES=0 %compare store | %{check}=EDITED
// EDITED: sweep: calls=6 scheduled=6 inspections=1
// EDITED: sweep: packed=6 packings=2
//
// A write that changes nothing keeps the tape.
//
// RUN: %compare same | %{check}=SAME
// SAME: sweep: packed=6 packings=1
//
// A loop reads its values in place if it writes them, or rounds another way.
//
// RUN: %compare itself | %{check}=ITSELF
// RUN: %compare upward | %{check}=ITSELF
// ITSELF:     sweep: calls=6 scheduled=6
// ITSELF-NOT: sweep: packed

#include "../Inputs/grid.h"
#include <fenv.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum { Width = 80, Rows = Width * Width, Most = 9 * Rows, Page = 4096 };

KERNEL void sweep(int n, const int *ptr, const int *col, const double *val,
                  double *x) {
  for (int i = 0; i < n; i++) {
    double sum = 1;
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      sum -= val[j] * x[col[j]] / 32;
    x[i] = sum;
  }
}

/// Another transformed loop, whose writes come from any thread.
KERNEL void scatter(int n, const int *to, double *val) {
  for (int i = 0; i < n; i++)
    val[to[i]] += 1;
}

static void *increment(void *value) {
  ++*(double *)value;
  return value;
}

/// Returns where the values are afterwards.
SETUP double *edit(const char *how, Matrix a) {
  double *value = a.val + a.nnz / 2, other = 3;
  if (!strcmp(how, "store"))
    *value = other;
  if (!strcmp(how, "same"))
    *(volatile double *)value = *value;
  if (!strcmp(how, "memcpy"))
    memcpy(value, numbers(Page), Page);
  int ends[2];
  if (!strcmp(how, "read") &&
      (pipe(ends) || write(ends[1], &other, 8) != 8 || read(ends[0], value, 8) != 8))
    abort();
  pthread_t thread;
  if (!strcmp(how, "thread") &&
      (pthread_create(&thread, 0, increment, value) || pthread_join(thread, 0)))
    abort();
  if (!strcmp(how, "loop"))
    scatter(100, a.col, value);
  if (!strcmp(how, "discarded"))
    madvise((void *)((uintptr_t)value & -(uintptr_t)getpagesize()), Page,
            MADV_DONTNEED);
  if (!strcmp(how, "moved"))
    return numbers(Most);
  return a.val + !strcmp(how, "shifted");
}

int main(int argc, char **argv) {
  const char *how = argv[argc - 1];
  Matrix a = {0, 0, NEW(int, Rows + 1), NEW(int, Most), NEW(int, Rows),
              NEW(double, Most)};
  assemble(&a, Width, 9, All);
  double *x = strcmp(how, "itself") ? numbers(Rows) : a.val + a.nnz / 2;
  fesetround(strcmp(how, "upward") ? FE_TONEAREST : FE_UPWARD);
  for (int call = 0; call < 6; call++) {
    if (call == 3)
      a.val = edit(how, a);
    sweep(Rows, a.ptr, a.col, a.val, x);
  }
  SHOW(x, Rows);
}
