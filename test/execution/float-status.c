// Each floating-point unit ends with the very flags that the serial loop leaves
// in it, and the caller's modes reach every thread, with or without libomp's
// help.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
// RUN: env KMP_INHERIT_FP_CONTROL=false %compare | FileCheck %s
//
// The last call is serial where the processor has traps.
// CHECK: multiply: calls=50 scheduled={{49|50}}
// CHECK: multiply_long: calls=48 scheduled=48

#define _GNU_SOURCE
#include "../Inputs/harness.h"
#include <fenv.h>
#include <float.h>
#include <math.h>

enum { N = 3000 };

#ifdef __x86_64__
SETUP void showStatus(void) {
  uint16_t control, status;
  __asm__ volatile("fnstcw %0; fnstsw %1" : "=m"(control), "=m"(status));
  printf("mxcsr %x x87 %x %x\n", __builtin_ia32_stmxcsr(), control,
         status & 0xff);
}

SETUP void flushToZero(void) {
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
}
#elif defined(__aarch64__)
SETUP void showStatus(void) {
  printf("fpcr %lx fpsr %lx\n", __builtin_arm_rsr64("fpcr"),
         __builtin_arm_rsr64("fpsr"));
}

SETUP void flushToZero(void) {
  __builtin_arm_wsr64("fpcr", __builtin_arm_rsr64("fpcr") | 1 << 24);
}
#else
SETUP void showStatus(void) { printf("%x\n", fetestexcept(FE_ALL_EXCEPT)); }
SETUP void flushToZero(void) {}
#endif

KERNEL void multiply(int n, const int *to, const double *a, const double *b,
                     double *x) {
  for (int i = 0; i < n; i++)
    x[to[i]] = a[i] * b[i];
}

KERNEL void multiply_long(int n, const int *to, const long double *a,
                          const long double *b, long double *x) {
  for (int i = 0; i < n; i++)
    x[to[i]] = a[i] * b[i];
}

static int To[N];
static double A[N], B[N], X[N];
static long double LongA[N], LongB[N], LongX[N];

enum Start { Plain, Flushing, Upward, Raised, Starts };

SETUP void prepare(enum Start start) {
  fesetenv(FE_DFL_ENV);
  if (start == Flushing)
    flushToZero();
  if (start == Upward)
    fesetround(FE_UPWARD);
  if (start == Raised)
    feraiseexcept(FE_OVERFLOW | FE_DIVBYZERO);
}

/// Only one product in each call is not zero.
SETUP void run(enum Start start, int place, double a, double b,
               long double long_a, long double long_b) {
  A[place] = a, B[place] = b, LongA[place] = long_a, LongB[place] = long_b;
  prepare(start);
  multiply(N, To, A, B, X);
  showStatus();
  prepare(start);
  multiply_long(N, To, LongA, LongB, LongX);
  showStatus();
  prepare(Plain);
  printf("%a %La\n", X[place], LongX[place]);
  A[place] = B[place] = LongA[place] = LongB[place] = 0;
}

SETUP void runAll(void) {
  for (int i = 0; i < N; i++)
    To[i] = i;
  for (enum Start start = Plain; start < Starts; start++)
    for (int place = N / 4; place < N; place += N / 2) {
      run(start, place, 2, 2, 2, 2);
      run(start, place, 0.1, 0.7, 0.1L, 0.7L);
      run(start, place, DBL_MAX, 2, LDBL_MAX, 2);
      run(start, place, DBL_MIN, 0.1, LDBL_MIN, 0.1L);
      run(start, place, DBL_TRUE_MIN, 2, LDBL_TRUE_MIN, 2);
      run(start, place, INFINITY, 0, INFINITY, 0);
    }

  // An underflow in the past is no reason to trap.
  A[N / 2] = B[N / 2] = DBL_MIN;
  multiply(N, To, A, B, X);
  A[N / 2] = 0;
  feenableexcept(FE_UNDERFLOW);
  multiply(N, To, A, B, X);
  showStatus();
}

int main(void) { runAll(); }
