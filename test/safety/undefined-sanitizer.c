// A build with -fsanitize=undefined still runs scheduled, and reports a bug once.
//
// DEFINE: %{build} = %clang -O2 -g -Wall -Wextra -Werror -fsanitize=undefined %s
// RUN: %{build} -o %t.serial && %{build} %spwave -o %t.spwave
// RUN: %compare none 2> %t.errors | FileCheck %s --check-prefix=CLEAN
// RUN: count 0 < %t.errors
// CLEAN: sweep: calls=1 scheduled=1
//
// RUN: env SPWAVE_SCHEDULE=p2p %t.spwave index > %t.actual 2>&1
// RUN: %t.serial index 2>&1 | diff - %t.actual
// RUN: FileCheck %s --check-prefix=INDEX < %t.actual
// INDEX: runtime error: shift exponent 40 is too large
//
// RUN: env SPWAVE_SCHEDULE=p2p %t.spwave value > %t.actual 2>&1
// RUN: %t.serial value 2>&1 | diff - %t.actual
// RUN: FileCheck %s --check-prefix=VALUE < %t.actual
// VALUE: runtime error: {{.*}} is outside the range of representable values
//
// Other sanitizers leave every loop as it is, and the program runs.
// RUN: %clang -O2 -g -fsanitize=thread %spwave -Rpass-missed=spwave %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SERIAL
// RUN: %t none > %t.actual && %t.serial none | diff - %t.actual
// RUN: %clang -O2 -g -fsanitize=memory %spwave -Rpass-missed=spwave %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SERIAL
// RUN: %t none > %t.actual && %t.serial none | diff - %t.actual
// SERIAL: loop stays serial: a sanitizer

#include "../Inputs/harness.h"

enum { N = 1000 };
int from[N], bits[N], rounded[N];
double x[N];

KERNEL void sweep(int n) {
  for (int i = 0; i < n; i++) {
    x[i] = x[i] / 2 + x[from[i]] / (1 + (256u >> bits[i] & 1));
    rounded[i] = (int)x[i] != 0;
  }
}

__attribute__((optnone)) int main(int argc, char **argv) {
  memcpy(from, keys(N, N), sizeof from);
  memcpy(x, numbers(N), sizeof x);
  bits[300] = CASE("index") ? 40 : 8;
  x[400] = CASE("value") ? 1e300 : 1;
  RUN(sweep(N), x, N);
}
