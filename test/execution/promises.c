// Promises and released schedules from spwave.h.
//
// RUN: %clang -O2 -Wall -Wextra -Werror -I%root/include %s -o %t.serial
// RUN: %clang -O2 -g %spwave %s -o %t.spwave
//
// Index data may change between promises, and where no promise covers it.
//
// RUN: %compare kept | FileCheck %s --check-prefix=KEPT
// KEPT: sweep: calls=9 scheduled=9 inspections=5
//
// RUN: %compare released | FileCheck %s --check-prefix=RELEASED
// RELEASED: sweep: calls=3 scheduled=3 inspections=2
//
// A promise is relied on, so a change under it goes unseen.
//
// DEFINE: %{run} = env SPWAVE_SCHEDULE=scramble SPWAVE_REPORT=%t.json
// RUN: %{run} %t.spwave broken 2>&1 > %t.out | count 0
// RUN: grep '"inspections": 1,' %t.json
//
// The debugging mode names the promise, once, and gives the serial result.
//
// REDEFINE: %{run} = env SPWAVE_SCHEDULE=scramble SPWAVE_CHECK_PROMISES=1
// RUN: %t.serial broken > %t.expected
// RUN: %{run} %t.spwave broken 2>&1 > %t.out \
// RUN:   | FileCheck %s --check-prefix=BROKEN --implicit-check-not=warning
// RUN: diff %t.expected %t.out
// RUN: %{run} %t.spwave kept 2>&1 > %t.out | count 0
// RUN: %{run} %t.spwave misused 2>&1 | FileCheck %s --check-prefix=MISUSED
//
// Without the plugin, the header leaves nothing behind.
//
// DEFINE: %{flags} = -O0 -Wall -Wextra -Werror -Wno-comment -Wno-attributes \
// DEFINE:   -I%root/include -c
// RUN: gcc %{flags} -std=gnu99 %s -o %t.gcc.o
// RUN: g++ %{flags} -xc++ %s -o %t.g++.o
// RUN: %clang %{flags} %s -o %t.clang.o
// RUN: llvm-nm -j %t.gcc.o %t.g++.o %t.clang.o | not grep spwave

#include "../Inputs/grid.h"
#include <spwave.h>

static double X[N];

KERNEL void sweep(int Rows, const int *Ptr, const int *Columns,
                  const double *Values, double *Y) {
  for (int I = 0; I < Rows; ++I) {
    double Sum = 1;
    for (int K = Ptr[I]; K < Ptr[I + 1]; ++K)
      Sum -= Values[K] * Y[Columns[K]] / 16;
    Y[I] = Sum;
  }
}

SETUP void run(void) { RUN(sweep(N, Rowptr, Col, Val, X), X, N); }

/// Makes a row depend on the one before, which would be in a later level.
SETUP void edit(int Line) { Col[Rowptr[Line * Side]] = Line * Side - 1; }

SETUP void keep(void) {
  {
    SPWAVE_FIX_IN_SCOPE(Rowptr, N + 1);
    SPWAVE_FIX_IN_SCOPE(Col, Rowptr[N]);
    run(), run();
  }
  edit(1);
  SPWAVE_FIX(Col, Rowptr[N]);
  run(), run();
  spwave_unfix(Col);
  edit(2);
  run();

  SPWAVE_FIX(Col, Rowptr[3 * Side]);
  run(), run();
  edit(3);
  run();
  SPWAVE_FIX(Col, Rowptr[N]);
  spwave_unfix(Col);
  edit(4);
  run();
  spwave_unfix(Col);
}

SETUP void breakPromise(void) {
  SPWAVE_FIX_IN_SCOPE(Rowptr, N + 1);
  // BROKEN: spwave: warning: the promise on Col ({{.*}}promises.c:[[@LINE+1]]) is broken: its contents have changed
  SPWAVE_FIX_IN_SCOPE(Col, Rowptr[N]);
  run(), run();
  edit(1);
  run(), run();
}

SETUP void misuse(void) {
  char *Pages = (char *)twoEnds(1 << 20);
  // MISUSED: the promise on all is broken: it covers memory that is not there
  spwave_fix(Pages, 1 << 20, "all");
  // MISUSED: the promise on some is broken: its memory has been freed
  spwave_fix(Pages, 100, "some");
  munmap(Pages, 1 << 20);
  spwave_unfix(Pages);
  // MISUSED: spwave_unfix(0x{{.*}}) ends no promise
  spwave_unfix(Col);
}

int main(int argc, char **argv) {
  makeGrid();
  fill(X, 0);
  if (CASE("kept"))
    keep();
  if (CASE("released"))
    run(), run(), spwave_release_schedules(), run();
  if (CASE("broken"))
    breakPromise();
  if (CASE("misused"))
    misuse();
}
