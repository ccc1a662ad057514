// A run report as a profile leaves the cold loops alone, also after edits.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang -O2 %spwave -Wl,--gc-sections %s -o full
// RUN: env SPWAVE_REPORT=run.json ./full
// DEFINE: %{compile} = %clang -O2 -g %spwave -Rpass=spwave -Rpass-missed=spwave \
// DEFINE:   -fno-caret-diagnostics -c %s -o /dev/null
// RUN: %{compile} -mllvm -spwave-options=profile=run.json 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=HOT,COLD --implicit-check-not=warning
// RUN: %{compile} -DEDITED -mllvm -spwave-options=profile=run.json 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=HOT,COLD,STALE
// STALE-DAG: warning: SpWave finds the profile 'run.json' out of date for 1 of the loops
//
// A new constant or comparison makes another loop of it.
// RUN: for edit in -DFACTOR=0.25 -DTEST=">"; do \
// RUN:   %{compile} $edit -mllvm -spwave-options=profile=run.json 2>&1 \
// RUN:     | FileCheck %s --check-prefixes=HOT,CHANGED || exit 1; done
// CHANGED-DAG: out of date for 1 of the loops
//
// Without a usable profile every loop is transformed.
// RUN: head -c 100 run.json > cut.json
// RUN: for name in missing.json cut.json %root/test/report/Inputs/run.json; do \
// RUN:   %{compile} -mllvm -spwave-options=profile=$name 2>&1 \
// RUN:     | FileCheck %s --check-prefixes=HOT,ALL || exit 1; done
// ALL-DAG: warning: SpWave cannot use the profile '{{.*}}.json' ({{.+}}), so it transforms every loop

#include <time.h>

#ifndef FACTOR
#define FACTOR 0.5
#endif
#ifndef TEST
#define TEST <
#endif

__attribute__((noinline)) void both(int n, int again, double *x, double *y) {
#ifdef EDITED
  // STALE-DAG: profile.c:[[#@LINE+1]]:{{.*}} loop parallelized
  for (int i = 0; i < again; i++)
    y[i] = y[i] / 7;
#endif
  // HOT-DAG: profile.c:[[#@LINE+1]]:{{.*}} loop parallelized
  for (int i = 0; i < n; i++)
    x[i] = x[i] * 0.5 + 1;
  // COLD-DAG: profile.c:[[#@LINE+2]]:{{.*}} the profile shows that it takes next to no time
  // ALL-DAG: profile.c:[[#@LINE+1]]:{{.*}} loop parallelized
  for (int i = 0; i < again; i++)
    y[i] = y[i] TEST 3 ? y[i] * FACTOR + 1 : 0;
}

int main(int argc, char **argv) {
  static double x[1 << 18];
  (void)argv;
  while (clock() < CLOCKS_PER_SEC / 10)
    both(argc << 18, argc - 1, x, x);
}
