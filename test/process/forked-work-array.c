// A signal handler forks while a loop with a large work array is paused. Parent and child
// both finish the loop, and neither may see the other's copies of the array.
//
// REQUIRES: page-tracking
// RUN: %build-both
// RUN: env SPWAVE_SCHEDULE=p2p OMP_NUM_THREADS=2 SPWAVE_REPORT=%t.json %t.spwave | FileCheck %s
// RUN: grep '"scheduled_calls": [1-9]' %t.json
// RUN: not grep 'work array dirty' %t.json
// CHECK: 0 wrong in the parent, 0 in its children

#include "../Inputs/harness.h"
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Rows = 1 << 14, Width = 16, Huge = 1 << 26, Rounds = 200, Calls = 6 };

// It writes no other array, so it is not rolled back for the handler.
KERNEL double row_sums(int n, int rounds, const int *ptr, const int *key, double *w) {
  double total = 0;
  for (int i = 0; i < n; i++) {
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      w[key[j]] += j;
    double sum = 0;
    for (int round = 0; round < rounds; round++)
      for (int j = ptr[i]; j < ptr[i + 1]; j++)
        sum += w[key[j]];
    for (int j = ptr[i]; j < ptr[i + 1]; j++)
      w[key[j]] = 0;
    total += sum;
  }
  return total;
}

static volatile sig_atomic_t IsChild;

static void split(int number) { IsChild = number == SIGALRM && fork() == 0; }

__attribute__((optnone)) int main(void) {
  double *wide = calloc(Huge, sizeof *wide);
  int *ptr = NEW(int, Rows + 1), *key = NEW(int, Rows * Width);
  for (int i = 0; i <= Rows; i++)
    ptr[i] = Width * i;
  for (int j = 0; j < Rows * Width; j++)
    key[j] = j % Width * (Huge / Width);
  signal(SIGALRM, split);

  struct timeval start, end, length;
  double expected = row_sums(Rows, Rounds, ptr, key, wide);
  gettimeofday(&start, NULL);
  row_sums(Rows, Rounds, ptr, key, wide);
  gettimeofday(&end, NULL);
  timersub(&end, &start, &length);

  int wrong = 0, children = 0, status;
  for (int call = 0; call < Calls; call++) {
    // Each call is interrupted a little later than the one before.
    long delay = length.tv_usec * call / Calls;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, delay}}, NULL);
    wrong += row_sums(Rows, Rounds, ptr, key, wide) != expected;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    if (IsChild)
      _exit(wrong != 0);
    while (wait(&status) > 0)
      children += status != 0;
  }
  printf("%d wrong in the parent, %d in its children\n", wrong, children);
}
