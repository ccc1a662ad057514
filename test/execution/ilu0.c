// ILU0 has a direct inspector while its properties hold. When one does not, the
// report names it and the traced inspector takes over.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --match-full-lines --check-prefix
//
// RUN: %compare valid | %{says}=VALID
// VALID: factor: calls=2 scheduled=2 inspections=1 inspector=direct levels=23
//
// No proof needs sorted columns.
// RUN: %compare unsorted | %{says}=VALID
//
// Nor that the pivot row comes earlier: if it does not, it has to wait.
// RUN: %compare upper | %{says}=UPPER
// UPPER: factor: calls=2 scheduled=2 inspections=1 inspector=direct levels={{[0-9]+}}
//
// RUN: %compare diagonal | %{says}=DIAGONAL
// DIAGONAL: factor: calls=2 scheduled=2 inspections=1 inspector=traced levels={{[0-9]+}} failed="rowptr(col([[K:[a-z0-9]+]])) <= diag(col([[K]])){{( \+ 1)?}}"
//
// RUN: %compare offsets | %{says}=OFFSETS
// OFFSETS: factor: calls=2 scheduled=2 inspections=1 inspector=traced levels={{[0-9]+}} failed="rowptr never decreases"
//
// With no relation solved, whole rows are traced. That saves a level, since the
// first row writes nothing.
// RUN: %clang -O1 -g -S -emit-llvm %s -o - | %opt -passes='spwave<isl-budget=1>' -o %t.bc
// RUN: %clang -O2 %spwave %t.bc -o %t.spwave
// RUN: %compare valid | %{says}=SEGMENTS
// SEGMENTS: factor: calls=2 scheduled=2 inspections=1 inspector=segments levels=22

#include "../Inputs/grid.h"
#include <string.h>

#include "../analysis/ilu0.c"

int main(int argc, char **argv) {
  const char *flaw = argv[argc - 1];
  makeGrid();
  if (!strcmp(flaw, "unsorted")) {
    Col[Rowptr[50]] = 49;
    Col[Rowptr[50] + 1] = 50 - Side;
  } else if (!strcmp(flaw, "upper")) {
    Col[Rowptr[Side - 1]] = Side;
  } else if (!strcmp(flaw, "diagonal")) {
    Diag[50] = Diag[41];
  } else if (!strcmp(flaw, "offsets")) {
    // Row 50 ends before it starts, so rows 49 and 51 overlap. No row needs it.
    Diag[50] = Rowptr[50] = Rowptr[51] + 2;
    Col[Diag[51] - 1] = Col[Rowptr[50 + Side]] = 49;
  }
  // Through a volatile pointer, so that it is not inlined.
  __typeof__(factor) *volatile call = factor;
  for (int r = 0; r < 2; r++) {
    call(N, Rowptr, Col, Diag, Val);
    PRINT(Val);
  }
}
