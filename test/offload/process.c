// The device and the rest of the process.
//
// REDEFINE: %{flags} = -pthread
// RUN: %build-offload

#include "Inputs/sweep.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static Matrix A;
static double *B, *X;

// Nothing is written back that the loop has not changed: neither a page that is
// read-only, nor a field that another thread is counting in.
//
// RUN: %on-devices read-only | FileCheck %s --check-prefix=READ-ONLY
// READ-ONLY: clip: calls=1 device=1
// RUN: %on-devices neighbour | FileCheck %s --check-prefix=NEIGHBOUR
// NEIGHBOUR: lost 0
// NEIGHBOUR: grow: calls=20 device=20
KERNEL void clip(int Count, double *Values) {
  for (int I = 0; I < Count; ++I)
    if (Values[I] > 1)
      Values[I] = 1 / Values[I];
}

typedef struct {
  float Value;
  volatile int Visits;
} Cell;
enum { Cells = 20000 };
static Cell Shared[Cells];
static atomic_int IsDone;

KERNEL void grow(int Count, Cell *All) {
  for (int I = 0; I < Count; ++I)
    All[I].Value = All[I].Value * 1.01f + 1;
}

SETUP void *visit(void *Unused) {
  int Lost = 0;
  for (int Round = 0; !IsDone; ++Round)
    for (int I = 0; I < Cells; I += 50)
      Lost += Shared[I].Visits++ != Round;
  printf("lost %d\n", Lost);
  return Unused;
}

// Threads take turns with the device, or use the CPU.
//
// RUN: %on-devices --only gpu threads | FileCheck %s --check-prefix=THREADS
// RUN: %on-devices --only host threads | FileCheck %s --check-prefix=THREADS
// THREADS: sweep: calls=30 device={{[1-9]}}
SETUP void *sweepOwn(void *Own) {
  for (int Done = 0; Done < 10; ++Done)
    sweep(A, B, Own);
  return Own;
}

// A child uses the CPU, and its parent goes on with the device.
//
// RUN: %on-devices fork | FileCheck %s --check-prefix=FORK
// FORK: child 0
// FORK: sweep: calls=2 device=2
//
// This runs after the device's libraries have been shut down.
//
// RUN: %on-devices exit | FileCheck %s --check-prefix=EXIT
// EXIT: sweep: calls=2 device=1 {{.*}} why="the process is exiting"
// RUN: grep '"serial_reason": "its thread or the process was ending"' %t.spwave.json
static void sweepOnce(void) { RUN(sweep(A, B, X), X, A.n); }

// Pages are tracked beside the driver, unless the program has had it pin them.
//
// RUN: %if page-tracking %{ \
// RUN:   env %simulated-gpu SPWAVE_SCHEDULE=device %t.spwave plain | grep 'tracked 1' && \
// RUN:   env %simulated-gpu SPWAVE_SCHEDULE=device %t.spwave pinned | grep 'tracked 0' %}
SETUP int isTracked(const void *Address) {
  FILE *Maps = fopen("/proc/self/smaps", "r");
  char Line[512];
  for (uintptr_t Low, High, IsInside = 0; fgets(Line, sizeof Line, Maps);)
    if (sscanf(Line, "%lx-%lx ", &Low, &High) == 2)
      IsInside = (uintptr_t)Address - Low < High - Low;
    else if (IsInside && strncmp(Line, "VmFlags:", 8) == 0)
      return strstr(Line, " uw") != NULL;
  abort();
}

SETUP void pin(void *Address) {
  void *Driver = dlopen("libcuda.so", RTLD_NOW);
  int (*Init)(unsigned) = dlsym(Driver, "cuInit");
  int (*Register)(void *, size_t, unsigned) = dlsym(Driver, "cuMemHostRegister");
  if (Init(0) || Register((void *)((uintptr_t)Address & -4096), 4096, 0))
    abort();
}

int main(int argc, char **argv) {
  A = largeGrid(64);
  B = numbers(A.n), X = numbers(A.n);
  if (CASE("read-only")) {
    size_t Page = getpagesize(), Count = 3 * Page / sizeof(double);
    double *Values = aligned_alloc(Page, 3 * Page);
    memcpy(Values, numbers(Count), 3 * Page);
    memset((char *)Values + Page, 0, Page);
    mprotect((char *)Values + Page, Page, PROT_READ);
    RUN(clip(Count, Values), Values, Count);
  } else if (CASE("neighbour")) {
    pthread_t Visitor;
    pthread_create(&Visitor, NULL, visit, NULL);
    for (int Done = 0; Done < 20; ++Done)
      grow(Cells, Shared);
    IsDone = 1;
    pthread_join(Visitor, NULL);
    printf("%a\n", Shared[77].Value);
  } else if (CASE("threads")) {
    pthread_t Threads[3];
    for (int T = 0; T < 3; ++T)
      pthread_create(Threads + T, NULL, sweepOwn, numbers(A.n + T) + T);
    for (int T = 0; T < 3; ++T) {
      pthread_join(Threads[T], (void **)&X);
      SHOW(X, A.n);
    }
  } else if (CASE("fork")) {
    sweepOnce();
    fflush(stdout);
    int Status = 0;
    if (fork()) {
      wait(&Status);
      printf("child %d\n", Status);
    }
    sweepOnce();
  } else if (CASE("exit")) {
    atexit(sweepOnce);
    sweepOnce();
  } else {
    if (CASE("pinned"))
      pin(A.val + A.nnz / 2);
    for (int Done = 0; Done < 4; ++Done)
      sweep(A, B, X);
    printf("tracked %d\n", isTracked(A.val + A.nnz / 2));
  }
}
