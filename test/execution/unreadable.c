// Memory that the serial loop never reaches need not be there.
//
// RUN: %build-both
// DEFINE: %{says} = FileCheck %s --check-prefix
//
// Indices or data end where the loop leaves, at inspection or on a later call.
// RUN: %compare indices | %{says}=FIRST
// RUN: %compare data | %{says}=FIRST
// FIRST: until_negative: calls=1 scheduled=0 {{.*}} serial="{{.*}}not readable"
// RUN: %compare later | %{says}=LATER
// LATER: until_negative: calls=2 scheduled=1 {{.*}} serial="{{.*}}not readable"
//
// No row uses the offset, which SpWave would load ahead of the loop.
// RUN: %compare unused | %{says}=UNUSED
// UNUSED: from_either_end: calls=2 scheduled=1 {{.*}} serial="{{.*}}not readable"
//
// The same, though the start of its structure has just been read.
// RUN: %compare member | %{says}=MEMBER
// MEMBER: by_members: calls=2 scheduled=1 {{.*}} serial="{{.*}}not readable"

#include "../Inputs/harness.h"
#include <unistd.h>

enum { Length = 200, Stop = 50 };

KERNEL int until_negative(int n, const int *from, const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    x[i] += x[from[i]] / 3 + b[i];
    if (x[i] < 0)
      return i;
  }
  return n;
}

struct options {
  int offset;
};

KERNEL void from_either_end(int n, const int *from, const struct options *rare,
                     double *x) {
  for (int i = 0; i < n; i++) {
    int at = from[i];
    if (at < 0)
      at += rare->offset;
    x[i] += x[at] / 3;
  }
}

struct plan {
  long n, offset;
};

KERNEL void by_members(const struct plan *plan, const int *from, double *x) {
  for (long i = 0, n = plan->n; i < n; i++) {
    long at = from[i];
    if (at < 0)
      at += plan->offset;
    x[i] += x[at] / 3;
  }
}

/// A copy of the first bytes of an array, after which nothing is readable.
SETUP void *cut(const void *array, size_t bytes) {
  size_t page = getpagesize();
  char *start = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED || mprotect(start + page, page, PROT_NONE))
    abort();
  return memcpy(start + page - bytes, array, bytes);
}

int main(int argc, char **argv) {
  int *from = keys(Length, Length);
  double *b = numbers(Length), *x = numbers(Length);
  if (CASE("unused")) {
    struct options present = {Length};
    from_either_end(Length, from, &present, x);
    from_either_end(Length, from, cut(&present, 0), x);
  } else if (CASE("member")) {
    struct plan whole = {Length, Length};
    by_members(&whole, from, x);
    by_members(cut(&whole, sizeof whole.n), from, x);
  } else {
    if (CASE("later"))
      printf("%d\n", until_negative(Length, from, b, x));
    b[Stop - 1] = -1000;
    if (CASE("data"))
      b = cut(b, Stop * sizeof *b);
    else
      from = cut(from, Stop * sizeof *from);
    printf("%d\n", until_negative(Length, from, b, x));
  }
  SHOW(x, Length);
}
