// Each guard is another way to bound a counter, and this nest has 24^4 ways to bound
// its last subscript. Only some are tried. Trying them all would not end within the
// allowance of processor time.
//
// RUN: ulimit -t 20
// RUN: %clang -O2 %spwave -Rpass=spwave -c %s -o %t.o 2>&1 | FileCheck %s

#define GUARD(c, outer, g)                                                     \
  if (c > outer + (g % 5 + 1) * j + 24 - g)                                    \
    continue;                                                                  \
  a[i * 100000] *= 1.5;
#define FOUR(c, outer, g)                                                      \
  GUARD(c, 1 * outer, (g)) GUARD(c, 2 * outer, (g + 1))                        \
  GUARD(c, 3 * outer, (g + 2)) GUARD(c, 4 * outer, (g + 3))
#define GUARDS(c, outer)                                                       \
  FOUR(c, outer, 0) FOUR(c, outer, 4) FOUR(c, outer, 8)                        \
  FOUR(c, outer, 12) FOUR(c, outer, 16) FOUR(c, outer, 20)

void guarded(long n, double *restrict a) {
  // CHECK: guarded-nest.c:[[@LINE+1]]:3: remark: loop parallelized as independent tiles
  for (long i = 0; i < n; i++)
    for (long j = 0; j < 100; j++)
      for (long k = 0; k < 100; k++) {
        GUARDS(k, j)
        for (long l = 0; l < 100; l++) {
          GUARDS(l, k)
          for (long m = 0; m < 100; m++) {
            GUARDS(m, l)
            for (long o = 0; o < 100; o++) {
              GUARDS(o, m)
              a[i * 100000 + j + k + l + m + o] += 1.5;
            }
          }
        }
      }
}
