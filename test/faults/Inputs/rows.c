//===- rows.c - Rows with other objects between them ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <stdio.h>
#include <string.h>

// With more rows the helper would make the schedule, and take real time.
enum { Rows = 2400, Length = 4, Calls = 3000 };

static struct {
  int Columns[Length];
  double Values[Length], Other[16];
} Heap[Rows];

static int *Columns[Rows];
static double *Values[Rows], X[Rows];

__attribute__((noinline)) void sweep(int Count, int RowLength, int **Indices,
                                     double **Entries, double *Vector,
                                     double *Norm) {
  for (int I = 0; I < Count; ++I) {
    double Sum = 1;
    for (int J = 0; J < RowLength; ++J)
      Sum -= Entries[I][J] * Vector[Indices[I][J]];
    Vector[I] = Sum;
    *Norm += Sum * Sum;
  }
}

int main(int, char **Arguments) {
  for (int I = 0; I < Rows; ++I) {
    Columns[I] = Heap[I].Columns;
    Values[I] = Heap[I].Values;
    for (int J = 0; J < Length; ++J) {
      Columns[I][J] = (I + Rows - Rows / Length * J) % Rows;
      Values[I][J] = (J + 1) / 32.0;
    }
  }
  static double Apart;
  double *Norm =
      strcmp(Arguments[1], "written") ? &Apart : &Heap[Rows / 2].Other[8];
  for (int Call = 0; Call < Calls; ++Call) {
    if (!strcmp(Arguments[1], "changed"))
      Heap[Rows / 3].Other[8] = Call;
    sweep(Rows, Length, Columns, Values, X, Norm);
  }
  printf("%a %a\n", *Norm, X[Rows / 2]);
}
