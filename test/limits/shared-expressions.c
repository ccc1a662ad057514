// Each value here uses the one before twice. An analysis that walked them as
// trees would never end.
//
// RUN: %clang -O2 %spwave -Rpass=spwave -Rpass-missed=spwave -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
// CHECK-DAG: shared-expressions.c:[[#@LINE+5]]:3: remark: loop

#define TIMES_4(Statement) Statement Statement Statement Statement

void guard(int n, unsigned s, const double *b, double *a) {
  for (int i = 0; i < n; i++) {
    unsigned x = i, y = s, t;
    TIMES_4(TIMES_4(TIMES_4(t = x * x - y * y + i; y = 2 * x * y + s; x = t;)))
    if (x < y)
      a[i] = b[i] * 2;
  }
}

// CHECK-DAG: shared-expressions.c:[[#@LINE+4]]:3: remark: loop
void offset(int n, unsigned short m, unsigned short q, const double *b,
            double *a) {
  TIMES_4(TIMES_4(TIMES_4(m = (unsigned)m * m + q;)))
  for (int i = 0; i < n; i++)
    a[i + (long)m] = b[i] * 2;
}
