// Preloaded into an MPI program. At MPI_Finalize, while libomp's threads are
// still alive, it checks that the rank was started on one CPU and that every
// thread is still confined to it.

#define _GNU_SOURCE
#include <dirent.h>
#include <err.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static cpu_set_t Given;

__attribute__((constructor)) static void noteMask(void) {
  if (sched_getaffinity(0, sizeof Given, &Given) != 0)
    err(1, "sched_getaffinity");
}

int MPI_Finalize(void) {
  if (CPU_COUNT(&Given) != 1)
    errx(1, "the rank was started on %d CPUs", CPU_COUNT(&Given));
  DIR *Threads = opendir("/proc/self/task");
  if (!Threads)
    err(1, "/proc/self/task");
  for (struct dirent *Entry; (Entry = readdir(Threads));) {
    cpu_set_t Mask;
    pid_t Thread = atoi(Entry->d_name);
    if (Thread != 0 && sched_getaffinity(Thread, sizeof Mask, &Mask) == 0 &&
        !CPU_EQUAL(&Mask, &Given))
      errx(1, "thread %d has left its rank's mask", Thread);
  }
  closedir(Threads);
  fputs("every thread is on the rank's CPU\n", stderr);
  return PMPI_Finalize();
}
