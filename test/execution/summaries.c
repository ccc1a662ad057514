// Helpers that are too large to inline, or are in another file.
//
// RUN: %clang -O2 -g -Wall -Wextra -Werror -DCALLER -DCALLEE %s -lm -o %t.serial
// RUN: %clang -O2 -g -fverify-intermediate-code %spwave -DCALLER -DCALLEE %s -lm \
// RUN:   -o %t.spwave
// RUN: %compare | FileCheck %s
//
// DEFINE: %{lto} = --config=%build-tree/share/spwave/spwave-lto.cfg
// RUN: %clang -O2 %{lto} -c -DCALLEE %s -o %t.o
// RUN: %clang -O2 %{lto} -DCALLER %s %t.o -lm -o %t.spwave
// RUN: %compare | FileCheck %s
//
// The executor calls the helper, and has no copy of it.
// RUN: %clang -O2 %spwave -DCALLER -DCALLEE -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=CALLS
// CALLS: define internal void @solve_lines.spwave.executor(
// CALLS-NOT: {{^}}}
// CALLS: call void @eliminate(

#include "../Inputs/harness.h"
#include <errno.h>
#include <math.h>

enum { B = 12, N = 40 };
extern double Damping, Memory[B];
void eliminate(double (*block)[B], const double *from, double *to);
void remember(double (*block)[B], double *to);

#ifdef CALLEE
double Damping = 0.0001, Memory[B];

#define ROW(r)                                                                 \
  _Pragma("unroll") for (int c = 0; c < B; c++) {                              \
    block[r][c] -= Damping * from[c] * block[(r + 1) % B][c];                  \
    to[r] += Damping * block[r][c];                                            \
  }
#define ROWS(r) ROW(r) ROW(r + 1) ROW(r + 2) ROW(r + 3)

void eliminate(double (*block)[B], const double *from, double *to) {
  ROWS(0) ROWS(4) ROWS(8);
  to[0] += sqrt(to[1] - 0.6) > 0;
}

// Its state passes from each call to the next.
void remember(double (*block)[B], double *to) {
  const double *from = Memory;
  ROWS(0) ROWS(4) ROWS(8);
  Memory[3] = to[3];
}
#endif

#ifdef CALLER
int Timing;
void start_timer(void) { puts("started"); }

// The timer is on in the second call. In the third, the block is in the grid.
// CHECK-DAG: solve_lines: calls=3 scheduled=1
KERNEL void solve_lines(int n, double (*u)[N][B], double (*block)[B]) {
  for (int i = 0; i < n; i++) {
    if (Timing)
      start_timer();
    for (int r = 0; r < B * B; r++)
      block[r / B][r % B] = u[i][0][0] + r;
    for (int j = 1; j < n; j++)
      eliminate(block, u[i][j - 1], u[i][j]);
    eliminate(block, u[i][1], u[i][0]);
  }
}

// The helper reads the row above.
KERNEL void sweep_lines(int n, double (*u)[N][B], double (*block)[B]) {
  for (int i = 1; i < n; i++) {
    for (int r = 0; r < B * B; r++)
      block[r / B][r % B] = r;
    for (int j = 1; j < n; j++)
      eliminate(block, u[i - 1][j], u[i][j]);
    eliminate(block, u[i][1], u[i][0]);
  }
}

KERNEL void with_hidden_state(int n, double (*u)[N][B], double (*block)[B]) {
  for (int i = 0; i < n; i++) {
    for (int r = 0; r < B * B; r++)
      block[r / B][r % B] = r;
    remember(block, u[i][0]);
    remember(block, u[i][1]);
  }
}

#define BOTH(Statement)                                                        \
  (errno = 0, RUN(Statement, u, N * N * B), SHOW(block, B * B),                \
   printf("%d\n", errno))

int main(void) {
  double *u = numbers(N * N * B), *block = numbers(B * B);
  BOTH(solve_lines(N, (void *)u, (void *)block));
  BOTH(sweep_lines(N, (void *)u, (void *)block));
  BOTH(with_hidden_state(N, (void *)u, (void *)block));
  Timing = 1;
  BOTH(solve_lines(N, (void *)u, (void *)block));
  Timing = 0;
  BOTH(solve_lines(N, (void *)u, (void *)(u + 5 * N * B)));
}
#endif
