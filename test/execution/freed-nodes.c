// Between calls the program unlinks the last node of each row and frees it. The
// links must be found to differ before the old columns are read.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
// CHECK: sweep: calls=2 scheduled=2 inspections=2

#include "../Inputs/harness.h"

enum { N = 4096 };

typedef struct Entry {
  int col;
  double val;
  struct Entry *next;
} Entry;

KERNEL void sweep(int n, Entry **row, double *x) {
  for (int i = 0; i < n; i++) {
    double s = 1;
    for (Entry *e = row[i]; e; e = e->next)
      s -= e->val * x[e->col];
    x[i] = s;
  }
}

__attribute__((optnone)) int main(void) {
  Entry **row = NEW(Entry *, N);
  Entry *fill = mmap(NULL, 2 * N * sizeof *fill, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Entry *first = fill + N;
  for (int i = 0; i < N; i++) {
    fill[i] = (Entry){i / 3, 0.125, NULL};
    first[i] = (Entry){i / 2, 0.25, &fill[i]};
    row[i] = &first[i];
  }
  double *x = numbers(N);
  RUN(sweep(N, row, x), x, N);
  for (int i = 0; i < N; i++)
    first[i].next = NULL;
  munmap(fill, N * sizeof *fill);
  RUN(sweep(N, row, x), x, N);
}
