// A call runs serially if it writes memory that it also uses at another address,
// and only then. All is run twice: the second time, the runtime has to read the
// mappings as text.
//
// RUN: %build-both
// RUN: %clang -O2 %spwave %s %S/../Inputs/old-kernel.c -o %t.old
// DEFINE: %{check} = check() { for name in ${@:3}; do \
// DEFINE:   for build in spwave old; do \
// DEFINE:     %python %S/../Inputs/compare.py %t.serial %t.$build $name \
// DEFINE:       | FileCheck %s --check-prefix $1 -DLOOP=$2 || return; \
// DEFINE:   done; done; }; check
//
// SERIAL: [[LOOP]]: calls=1 scheduled=0 {{.*}} serial="memory that the loop writes is mapped at a second address
// PARALLEL: [[LOOP]]: calls=1 scheduled=1
// CHANGES: [[LOOP]]: calls=3 scheduled=2 inspections=1
//
// RUN: %{check} SERIAL echo memfd file segment duplicate static heap private
// RUN: %{check} SERIAL echo spanning one-element
// RUN: %{check} PARALLEL echo once adjacent two-files both-private read-twice
// RUN: %{check} PARALLEL echo private-output wrapping
// RUN: %{check} SERIAL pair copied-page
// RUN: %{check} SERIAL sweep sweep indices
// RUN: %{check} CHANGES sweep remapped
// RUN: %{check} SERIAL total promoted
// RUN: %{check} SERIAL marked scratch
// RUN: %{check} SERIAL tally bins-keys bins-private bins-bins
// RUN: %{check} PARALLEL tally bins-adjacent bins-apart
// RUN: %{check} SERIAL place fill-keys fill-cursors cursors-keys
// RUN: %{check} PARALLEL place fill-adjacent

#define _GNU_SOURCE
#include "../Inputs/grid.h"
#include <sys/shm.h>
#include <unistd.h>

KERNEL void echo(int n, const double *a, const double *b, double *out) {
  for (int i = 0; i < n; i++)
    out[i] = a[i] + b[i] / 2;
}

KERNEL void pair(int n, const double *a, double *x, double *y) {
  for (int i = 0; i < n; i++) {
    x[i] = a[i] / 3;
    y[i] = a[i] / 5;
  }
}

KERNEL void sweep(int n, const int *rowptr, const int *col, const int *from,
                  int *to) {
  for (int i = 0; i < n; i++) {
    int sum = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum += from[col[j]];
    to[i] = sum & 127;
  }
}

KERNEL void total(int n, const int *rowptr, const int *col, const double *b,
                  double *x, double *norm) {
  for (int i = 0; i < n; i++) {
    double sum = b[i];
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum += x[col[j]] / 8;
    x[i] = sum;
    *norm += sum;
  }
}

KERNEL void marked(int n, const int *rowptr, const int *col, const int *weight,
                   int *mark, double *out) {
  for (int i = 0; i < n; i++) {
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      mark[col[j]] = j + 1;
    out[i] = mark[i / 2] + mark[i] + weight[i];
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      mark[col[j]] = 0;
  }
}

KERNEL void tally(int n, const int *key, int *count) {
  for (int i = 0; i < n; i++)
    count[key[i]]++;
}

KERNEL void place(int n, const int *key, int *next, int *out) {
  for (int i = 0; i < n; i++)
    out[next[key[i]]++] = i & 7;
}

/// A multiple of any size of page.
enum { Bytes = 1 << 16, Doubles = Bytes / 8, Ints = Bytes / 4, Length = 3000 };

SETUP int sized(int file) {
  if (ftruncate(file, Bytes))
    abort();
  return file;
}

SETUP int newFile(void) { return sized(memfd_create("ring", 0)); }

SETUP void *view(int file, int kind, void *at) {
  void *start = mmap(at, Bytes, PROT_READ | PROT_WRITE,
                     kind | (at ? MAP_FIXED : 0), file, 0);
  if (start == MAP_FAILED)
    abort();
  return start;
}

/// Two views of a file, one after the other.
SETUP void *ring(int file, int first, int second, char *at) {
  if (!at)
    at = mmap(NULL, 2 * Bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  view(file, second, at + Bytes);
  return view(file, first, at);
}

SETUP void *sharedRing(void) {
  return ring(newFile(), MAP_SHARED, MAP_SHARED, NULL);
}

SETUP void *aligned(char *room) { return room + -(uintptr_t)room % Bytes; }

SETUP void runEcho(int argc, char **argv) {
  static char room[3 * Bytes];
  double *in = numbers(2 * Doubles), *out = sharedRing();
  int n = Length;
  if (CASE("file"))
    out = ring(sized(fileno(tmpfile())), MAP_SHARED, MAP_SHARED, NULL);
  if (CASE("static") || CASE("heap"))
    out = ring(newFile(), MAP_SHARED, MAP_SHARED,
               aligned(CASE("heap") ? malloc(3 * Bytes) : room));
  if (CASE("private"))
    ring(newFile(), MAP_SHARED, MAP_PRIVATE, (char *)out);
  if (CASE("private-output"))
    ring(newFile(), MAP_PRIVATE, MAP_SHARED, (char *)out);
  if (CASE("both-private"))
    ring(newFile(), MAP_PRIVATE, MAP_PRIVATE, (char *)out);
  if (CASE("two-files"))
    view(newFile(), MAP_SHARED, out);

  double *mirror = out + Doubles;
  if (CASE("segment")) {
    int id = shmget(IPC_PRIVATE, Bytes, 0600);
    out = shmat(id, NULL, 0);
    mirror = shmat(id, NULL, SHM_RDONLY);
    shmctl(id, IPC_RMID, NULL);
  }
  if (CASE("duplicate")) {
    out = view(-1, MAP_SHARED | MAP_ANONYMOUS, NULL);
    mirror = mremap(out, 0, Bytes, MREMAP_MAYMOVE);
  }
  if (CASE("once"))
    mirror = out + 100 + n;
  if (CASE("adjacent"))
    mirror += 100 + n;
  if (CASE("one-element"))
    mirror += 100 + n - 1;
  if (CASE("read-twice"))
    in = out + 100 + n, mirror += 100 + n;
  if (CASE("spanning"))
    mirror = in, n = Doubles + Length;
  if (CASE("wrapping"))
    mirror = in, n = Doubles;
  RUN(echo(n, in, mirror, out + 100), out + 100, n);
}

/// The private view keeps what the file held when the loop first wrote to it.
SETUP void runPair(void) {
  double *x = ring(newFile(), MAP_SHARED, MAP_PRIVATE, NULL);
  RUN(pair(200, numbers(200), x, x + Doubles + 200), x, 2 * Doubles);
}

SETUP void runSweep(int argc, char **argv) {
  int *x = sharedRing();
  if (CASE("sweep"))
    RUN(sweep(N, Rowptr, Col, x + Ints, x), x, N);
  if (CASE("indices")) {
    memcpy(x, Col, sizeof Col);
    RUN(sweep(N, Rowptr, x + Ints, keys(N, 99), x + 300), x, Ints);
  }
  // The addresses and the pattern stay the same.
  for (int call = 0; CASE("remapped") && call < 3; call++) {
    int file = newFile();
    view(file, MAP_SHARED, x);
    view(call == 1 ? file : newFile(), MAP_SHARED, x + Ints);
    RUN(sweep(N, Rowptr, Col, x + Ints, x), x, N);
  }
}

SETUP void runTally(int argc, char **argv) {
  int *x = sharedRing(), *key = x + Ints, *count = x + Length / 2;
  if (CASE("bins-private"))
    ring(newFile(), MAP_SHARED, MAP_PRIVATE, (char *)x);
  if (CASE("bins-adjacent"))
    count = x + Length;
  if (CASE("bins-bins") || CASE("bins-apart"))
    key = NEW(int, Length), count = x;
  memcpy(x, keys(Length, 101), Length * sizeof *x);
  for (int i = 0; count == x && i < Length; i++)
    key[i] = x[i] + i % 2 * (Ints + (CASE("bins-apart") ? 101 : 0));
  RUN(tally(Length, key, count), x, Ints);
}

SETUP void runPlace(int argc, char **argv) {
  enum { Buckets = 8 };
  int *x = sharedRing(), *key = x + Ints, *next = NEW(int, Ints);
  int *out = x + (CASE("fill-keys") ? 0 : Length);
  memcpy(x, keys(Length, Buckets), Length * sizeof *x);
  if (CASE("fill-cursors"))
    next = x + Ints + Length + 100;
  for (int k = 0; k < Buckets; k++)
    next[k] = k * Length / 4;
  // The cursor of bucket 0 is also the key of a later iteration.
  if (CASE("cursors-keys")) {
    memset(x, 0, Bytes);
    next = x + Length - 10, out = NEW(int, Ints);
  }
  RUN(place(Length, key, next, out), out, 2 * Length);
}

SETUP int begins(const char *text, const char *start) {
  return strstr(text, start) == text;
}

int main(int argc, char **argv) {
  const char *name = argv[argc - 1];
  int *x = sharedRing();
  makeGrid();
  if (CASE("promoted")) {
    double *b = sharedRing(), *out = numbers(N);
    RUN(total(N, Rowptr, Col, b, out, b + Doubles + N / 2), out, N);
  } else if (CASE("scratch")) {
    double out[N];
    RUN(marked(N, Rowptr, Col, x + Ints, x, out), out, N);
  } else if (CASE("copied-page")) {
    runPair();
  } else if (CASE("sweep") || CASE("indices") || CASE("remapped")) {
    runSweep(argc, argv);
  } else if (begins(name, "bins")) {
    runTally(argc, argv);
  } else if (begins(name, "fill") || begins(name, "cursors")) {
    runPlace(argc, argv);
  } else {
    runEcho(argc, argv);
  }
}
