// Each kernel gets advice, and is transformed once that has been followed. The
// program repeats one kernel until the sampler cannot have missed it.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang -O2 %s %S/Inputs/other.c -lm -o serial
// RUN: %clang -O2 -fverify-intermediate-code %advise %s %S/Inputs/other.c -lm -o advised
// RUN: for kernel in SEED WORK SUM OTHER CHAIN RAND; do \
// RUN:   ./serial $kernel > expected && \
// RUN:   env SPWAVE_REPORT=run.json ./advised $kernel | cmp - expected && \
// RUN:   %report run.json | FileCheck %s --check-prefix=$kernel || exit 1; done
//
// RUN: %clang -O2 -g -DMENDED --config=%build-tree/share/spwave/spwave-lto.cfg \
// RUN:   %s %S/Inputs/other.c -lm -o mended
// RUN: for kernel in SEED WORK SUM OTHER RAND; do \
// RUN:   env SPWAVE_SCHEDULE=p2p SPWAVE_REPORT=run.json ./mended $kernel && \
// RUN:   %report --all run.json | FileCheck %s -DKERNEL=$kernel || exit 1; done
// CHECK: run_[[KERNEL]] parallel

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KERNEL(name) __attribute__((noinline)) void run_##name(int n, double *restrict y, const double *restrict x)
// Even the sum must take far longer than a call that counts towards its caller.
enum { N = 1 << 19, Row = 64 };

struct { unsigned seed; } generator;
unsigned seeds[N];

__attribute__((noinline)) static double draw(unsigned *state) {
  // SEED:      Real dependences:
  // SEED-NEXT: 'generator.seed' is written at advice.c:[[#@LINE+1]], and read at advice.c:[[#@LINE+1]] as soon as 1 iteration later.
  *state = *state * 1664525 + 1013904223;
  return *state / 4294967296.0;
}

// SEED: No two iterations met in 'y'.
// SEED: had a parallelism of {{[0-9]+[0-9][0-9]}}.{{[0-9]}}, if 'generator.seed' were known beforehand.
// SEED: store each iteration's first value in an array in an earlier loop
// SEED: Compile and link with spwave-lto.cfg
void soften(double *to, const double *from);
KERNEL(SEED) {
  generator.seed = 1;
#ifdef MENDED
  for (int i = 0; i < n; i++)
    seeds[i] = generator.seed, draw(&generator.seed);
  for (int i = 0; i < n; i++) {
    y[i] = x[i] * draw(seeds + i);
    soften(y + i, y + i);
  }
#else
  for (int i = 0; i < n; i++) {
    y[i] = x[i] * draw(&generator.seed);
    soften(y + i, y + i);
  }
#endif
}

// WORK:      Real dependences:
// WORK-NEXT: There are none.
// WORK:      'kept' is written by each iteration before it is read
// WORK:      Declare 'kept' inside the loop's body
double kept[Row];
KERNEL(WORK) {
  for (int i = 0; i < n / Row; i++) {
#ifdef MENDED
    double kept[Row];
#endif
    int count = 0;
    for (int j = 0; j < Row; j++)
      if (x[i * Row + j] > 0.25)
        kept[count++] = sin(x[i * Row + j]);
    double spread = 0;
    for (int j = 1; j < count; j++)
      spread += fabs(kept[j] - kept[j - 1]);
    y[i] = spread;
  }
}

// SUM: (the floating-point sum total)
// SUM: 'total' is only added to or multiplied (advice.c:[[#@LINE+17]])
// SUM: Add up 'total' by blocks
// SUM: It needs a reduction clause for 'total'
KERNEL(SUM) {
  double total = 0;
#ifdef MENDED
  enum { Block = 1024 };
  for (int b = 0; b < n / Block; b++) {
    double part = 0;
    for (int i = b * Block; i < (b + 1) * Block; i++)
      part += x[i] * x[i];
    y[b] = part;
  }
  for (int b = 0; b < n / Block; b++)
    total += y[b];
#else
  for (int i = 0; i < n; i++)
    total += x[i] * x[i];
#endif
  y[0] = total;
}

// OTHER:      Real dependences:
// OTHER-NEXT: There are none.
// OTHER:      Compile and link with spwave-lto.cfg
KERNEL(OTHER) {
  for (int i = 0; i < n; i++)
    soften(y + i, x + i);
}

// CHAIN: 'y' is written at advice.c:[[#@LINE+6]], and read at advice.c:[[#@LINE+6]] as soon as 1 iteration later.
// CHAIN: had a parallelism of 1.0.
// CHAIN: The sampled iterations form a chain
KERNEL(CHAIN) {
  y[0] = 0;
  for (int i = 1; i < n; i++)
    y[i] = y[i - 1] * y[i - 1] / 8 + x[i];
}

// RAND: The call of 'rand' at advice.c:[[#@LINE+11]] was not traced
// RAND: Make the library's calls in a loop of their own
KERNEL(RAND) {
  srand(1);
#ifdef MENDED
  for (int i = 0; i < n; i++)
    seeds[i] = rand();
  for (int i = 0; i < n; i++)
    y[i] = exp(x[i] * seeds[i] / RAND_MAX);
#else
  for (int i = 0; i < n; i++)
    y[i] = exp(x[i] * rand() / RAND_MAX);
#endif
}

int main(int argc, char **argv) {
  static double x[N], y[N];
  for (int i = 0; i < N; i++)
    x[i] = i % 97 / 97.0;
#define ENTRY(name) {#name, run_##name}
  const struct {
    const char *name;
    void (*run)(int, double *, const double *);
  } kernels[] = {ENTRY(SEED),  ENTRY(WORK),  ENTRY(SUM),
                 ENTRY(OTHER), ENTRY(CHAIN), ENTRY(RAND)};
  for (int k = 0; k < 6; k++)
    while (!strcmp(argv[argc - 1], kernels[k].name) && clock() < CLOCKS_PER_SEC / 4)
      kernels[k].run(N, y, x);
  printf("%a %a %a\n", y[0], y[N / Row - 1], y[N - 1]);
}
