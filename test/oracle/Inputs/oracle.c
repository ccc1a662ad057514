// Checks that the schedule of a compiled loop orders every true dependence, on
// many small patterns. See docs/testing.md.

#include "patterns.h"
#include "spy.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: OMP_NUM_THREADS=1 SPWAVE_SCHEDULE=... oracle KERNEL PATTERNS "
    "[MODE]\n"
    "MODE is inspectors, no-edges, no-trace, no-bounds or no-ascending\n";

static enum sabotage sabotage;
static int compares_inspectors;
// With one thread a task is a whole level, which more threads would share.
static int tasks_are_levels;

static struct pattern pattern;
static struct observation seen;
static char problem[100];

// Describes a problem, and returns zero.
static int fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(problem, sizeof problem, format, arguments);
  va_end(arguments);
  return 0;
}

static int run(const struct kernel *k, struct values *v, int in_place) {
  int mark[MAX_ROWS];
  memset(mark, -1, sizeof mark);
  return k->run(pattern.n, pattern.ptr, pattern.diag, pattern.col, v->val, v->x,
                in_place ? v->x : v->b, mark);
}

// The original loop runs the last iteration, after all others.
static int schedule_respects(struct order needed) {
  const int *time = tasks_are_levels ? seen.task : seen.position;
  for (int j = 0; j < pattern.n - 1; j++) {
    if (!time[j])
      return fail("iteration %d never ran", j);
    for (int i = 0; i < j; i++)
      if (needed.later[i] >> j & 1 && time[i] >= time[j])
        return fail("dependence %d -> %d is not ordered", i, j);
  }
  return 1;
}

static int inspectors_agree(void) {
  struct order direct = transitive_closure(seen.edges);
  struct order traced = transitive_closure(find_conflicts(&seen.traced));
  for (int i = 0; i < pattern.n; i++)
    if (direct.later[i] != traced.later[i])
      return fail("the inspectors differ on what follows %d", i);
  return 1;
}

// SpWave does not promise to keep the payload or sign of a NaN.
static int same(const double *a, const double *b, int count) {
  for (int i = 0; i < count; i++)
    if (memcmp(a + i, b + i, sizeof *a) && (a[i] == a[i] || b[i] == b[i]))
      return 0;
  return 1;
}

static int check(int kernel, const struct values *start, int in_place) {
  struct values expected = *start, actual = *start;
  struct touches truth = {.within = &expected};
  record_into(&truth);
  int result = run(&instrumented[kernel], &expected, in_place);
  observe(&seen, &actual, sabotage);
  int agrees = run(&transformed[kernel], &actual, in_place) == result;

  if (seen.trips != pattern.n)
    return fail("the runtime saw %d iterations", seen.trips);
  if (compares_inspectors && seen.inspected && !inspectors_agree())
    return 0;
  if (seen.scheduled && !schedule_respects(find_conflicts(&truth)))
    return 0;
  // A sabotaged run has to be caught by its order alone.
  if (sabotage == NOTHING &&
      !(agrees && same(expected.val, actual.val, MAX_ENTRIES) &&
        same(expected.x, actual.x, MAX_ROWS)))
    return fail("the results differ");
  return 1;
}

static int find_kernel(const char *name) {
  for (int kernel = 0; transformed[kernel].name; kernel++)
    if (!strcmp(transformed[kernel].name, name))
      return kernel;
  return -1;
}

static int set_mode(const char *mode) {
  static const char *const names[] = {[NOTHING] = "inspectors",
                                      [EDGES] = "no-edges",
                                      [TRACE] = "no-trace",
                                      [BOUNDS] = "no-bounds",
                                      [ASCENDING] = "no-ascending"};
  for (unsigned index = 0; index < sizeof names / sizeof *names; index++)
    if (!strcmp(names[index], mode)) {
      sabotage = index;
      compares_inspectors = sabotage == NOTHING;
      return 1;
    }
  return 0;
}

int main(int argc, char **argv) {
  const char *schedule = getenv("SPWAVE_SCHEDULE");
  const char *threads = getenv("OMP_NUM_THREADS");
  int kernel = argc > 2 ? find_kernel(argv[1]) : -1;
  if (kernel < 0 || !schedule || !threads || strcmp(threads, "1") || argc > 4 ||
      (argc == 4 && !set_mode(argv[3]))) {
    fputs(usage, stderr);
    return 2;
  }
  tasks_are_levels = !strcmp(schedule, "levelset");

  int patterns = atoi(argv[2]), scheduled = 0;
  for (int seed = 0; seed < patterns; seed++) {
    struct values start;
    const char *flaw =
        make_input(seed, transformed[kernel].shape, &pattern, &start);
    int passes = check(kernel, &start, /*in_place=*/seed % 4 == 0);
    if (passes && !seen.scheduled && !strcmp(flaw, "valid"))
      passes = fail("the loop ran serially");
    if (!passes) {
      printf("FAIL: %s, seed %d (%s): %s\n", argv[1], seed, flaw, problem);
      print_pattern(&pattern);
      return 1;
    }
    scheduled += seen.scheduled;
  }
  printf("%s: %d of %d patterns scheduled\n", argv[1], scheduled, patterns);
  // Serial runs are always right, and so show nothing.
  return 2 * scheduled <= patterns;
}
