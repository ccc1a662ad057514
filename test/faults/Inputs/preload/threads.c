//===- threads.c - Limits the threads of a process ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Refuses a thread once the kernel counts MAX_THREADS in the process. It stands
// in for RLIMIT_NPROC, which spares root and counts a user's other processes.
//
//===----------------------------------------------------------------------===//

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

static long countThreads(void) {
  struct stat Tasks;
  if (stat("/proc/self/task", &Tasks) != 0)
    abort();
  return (long)Tasks.st_nlink - 2;
}

int pthread_create(pthread_t *Thread, const pthread_attr_t *Attributes,
                   void *(*Start)(void *), void *Argument) {
  const char *Limit = getenv("MAX_THREADS");
  if (Limit && countThreads() >= atol(Limit))
    return EAGAIN;
  __typeof__(pthread_create) *Create = dlsym(RTLD_NEXT, "pthread_create");
  return Create(Thread, Attributes, Start, Argument);
}
