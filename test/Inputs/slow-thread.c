// Holds one thread of each executor back as far as the runtime lets it: that
// thread starts a task only once all others are waiting or done. So a missing wait
// changes the order on every run, and needs no race.
//
// SLOW_THREAD is its number. Link with
// -Wl,--wrap=spwave_next_task and libomp.

#include "runtime/abi.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int omp_get_num_threads(void);
int omp_get_thread_num(void);
const spwave_task *__real_spwave_next_task(spwave_worker *worker);

enum { MAX_THREADS = 8, NAP_MICROSECONDS = 20, MAX_NAPS = 20000 };

static struct thread {
  atomic_uint calls_done, yields;
} threads[MAX_THREADS];

static _Thread_local int own, is_slow, is_in_runtime, is_in_call;

// The runtime yields each time that it finds a long wait not yet over.
int sched_yield(void) {
  if (is_in_runtime)
    threads[own].yields++;
  return (int)syscall(SYS_sched_yield);
}

// The first yield may be for a wait that this thread has just ended.
static void let_run(const struct thread *other) {
  unsigned yields = other->yields;
  for (int naps = 0; naps < MAX_NAPS; naps++) {
    if (other->yields - yields >= 2 || other->calls_done > threads[own].calls_done)
      return;
    usleep(NAP_MICROSECONDS);
  }
  // A thread that waits in some other way must not hold up every task.
  is_slow = 0;
}

const spwave_task *__wrap_spwave_next_task(spwave_worker *worker) {
  if (!is_in_call) {
    own = omp_get_thread_num();
    if (own >= MAX_THREADS)
      abort();
    is_slow = own == atoi(getenv("SLOW_THREAD"));
  }
  is_in_runtime = 1;
  const spwave_task *task = __real_spwave_next_task(worker);
  is_in_runtime = 0;
  is_in_call = task != NULL;
  if (!task)
    threads[own].calls_done++;
  else if (is_slow)
    for (int other = 0; other < omp_get_num_threads(); other++)
      if (other != own)
        let_run(&threads[other]);
  return task;
}
