// Inlining can put several copies of one loop into a function. Each has its own
// schedule, and a number that the remark and the report agree on.
//
// RUN: rm -f %t.json
// RUN: %remarks %spwave -O2 %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK --implicit-check-not=remark
// RUN: env SPWAVE_SCHEDULE=levelset SPWAVE_REPORT=%t.json OMP_NUM_THREADS=2 %t
// RUN: FileCheck %s < %t.json

__attribute__((always_inline)) static void follow(int n, const int *from,
                                                  double *x) {
  // REMARK: :[[#@LINE+2]]:3: remark: loop parallelized as wavefronts (inspector: direct)
  // REMARK: :[[#@LINE+1]]:3: remark: loop parallelized as wavefronts (inspector: direct, copy: 1)
  for (int i = 0; i < n; i++)
    x[i] += x[from[i]];
}

int n = 4, star[] = {0, 0, 0, 0}, chain[] = {0, 0, 1, 2};
double x[] = {1, 1, 1, 1};

// CHECK:     "function": "main",
// CHECK:     "copy": 0,
// CHECK:     "levels": 2,
// CHECK:     "function": "main",
// CHECK:     "copy": 1,
// CHECK:     "levels": 4,
// CHECK-NOT: "function"
int main(void) {
  follow(n, star, x);
  follow(n, chain, x);
}
