//===- harness.h - Data and output for the tests that run a program -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_INPUTS_HARNESS_H
#define SPWAVE_TEST_INPUTS_HARNESS_H

// NOLINTBEGIN: this header is C.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/// Keeps a kernel's name in the report, and its arguments unknown to it.
#define KERNEL __attribute__((noinline))
/// Keeps the loops that set up a test out of the report.
#define SETUP __attribute__((noinline, optnone, unused)) static

#define NEW(Type, Count) ((Type *)calloc(Count, sizeof(Type)))
/// Makes Name a new array with the values of another, in a new type.
#define CONVERT(Type, Name, From, Count)                                       \
  Type *Name = NEW(Type, Count);                                               \
  for (int Index = 0; Index < (Count); Index++)                                \
  Name[Index] = (From)[Index]

/// A number between 1 and 2 whose sums and products are seldom exact.
SETUP double noise(int Seed) { return 1 + (Seed * 37 % 101) / 101.0; }

/// A new array of numbers between 0.5 and 1.5.
SETUP double *numbers(int Count) {
  double *X = NEW(double, Count);
  for (int I = 0; I < Count; ++I)
    X[I] = noise(I) - 0.5;
  return X;
}

/// A new array of scattered integers from 0 to Bound - 1.
SETUP int *keys(int Count, int Bound) {
  int *Keys = NEW(int, Count);
  for (int I = 0; I < Count; ++I)
    Keys[I] = (I * 2654435761u >> 8) % Bound;
  return Keys;
}

/// A new array of zeros, of which only the first and last 64 KiB may be used.
SETUP void *twoEnds(size_t Bytes) {
  const size_t End = 1 << 16;
  char *Start =
      (char *)mmap(NULL, Bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Start == MAP_FAILED || mprotect(Start, End, PROT_READ | PROT_WRITE) ||
      mprotect(Start + Bytes - End, End, PROT_READ | PROT_WRITE))
    abort();
  return Start;
}

/// Prints the FNV-1a hash of every bit of an array.
SETUP void show(const char *Name, const void *Data, size_t Bytes) {
  uint64_t Hash = 0xcbf29ce484222325;
  for (size_t I = 0; I < Bytes; ++I)
    Hash = (Hash ^ ((const unsigned char *)Data)[I]) * 0x100000001b3;
  printf("%s %016llx\n", Name, (unsigned long long)Hash);
}

#define PRINT(Array) show(#Array, Array, sizeof(Array))
#define SHOW(Array, Count) show(#Array, Array, (Count) * sizeof *(Array))
/// Runs a statement, and prints a hash of Count elements of its result.
#define RUN(Statement, Result, Count)                                          \
  (Statement, show(#Statement, Result, (Count) * sizeof *(Result)))

/// Whether the last argument of main is Name.
#define CASE(Name) (strcmp(argv[argc - 1], Name) == 0)
// NOLINTEND

#endif // SPWAVE_TEST_INPUTS_HARNESS_H
