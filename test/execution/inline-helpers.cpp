// The original loop calls whichever copy of an inline function the linker
// keeps. The executor runs only if that is one that rounds like its own.
//
// REQUIRES: fma
// RUN: %clangxx -O2 -c %s -o %t.serial.o
// RUN: %clangxx -O2 -fpass-plugin=%plugin -c %s -o %t.spwave.o
// RUN: %clangxx -O2 -mfma -DOTHER_FILE -c %s -o %t.other.o
//
// RUN: %clangxx %t.serial.o %t.other.o -o %t.serial
// RUN: %clangxx %spwave %t.spwave.o %t.other.o -o %t.spwave
// RUN: %compare | FileCheck %s --check-prefix=OWN
//
// RUN: %clangxx %t.other.o %t.serial.o -o %t.serial
// RUN: %clangxx %spwave %t.other.o %t.spwave.o -o %t.spwave
// RUN: %compare | FileCheck %s --check-prefix=OTHER
//
// Another file that has the plugin stamps its copy too, according to its flags.
// RUN: %clangxx -O2 -mfma -DOTHER_FILE -fpass-plugin=%plugin -c %s -o %t.other.o
// RUN: %clangxx %spwave %t.other.o %t.spwave.o -o %t.spwave
// RUN: %compare | FileCheck %s --check-prefix=OTHER
// RUN: %clangxx -O2 -DOTHER_FILE -fpass-plugin=%plugin -c %s -o %t.other.o
// RUN: %clangxx %t.serial.o -o %t.serial
// RUN: %clangxx %spwave %t.other.o %t.spwave.o -o %t.spwave
// RUN: %compare | FileCheck %s --check-prefix=OWN
//
// The dynamic linker chooses too.
// RUN: %clangxx -O2 -fPIC -shared %s -o %t.serial.so
// RUN: %clangxx -O2 -fPIC -shared %spwave %s -o %t.spwave.so
// RUN: %clangxx -O2 -mfma -DOTHER_FILE %s %t.serial.so -o %t.serial
// RUN: %clangxx -O2 -mfma -DOTHER_FILE %s %t.spwave.so -o %t.spwave
// RUN: %compare | FileCheck %s --check-prefix=OTHER

// So it does for a function that is not inline.
// RUN: %clangxx -O2 -Dinline= -fPIC -shared %s -o %t.serial.so
// RUN: %clangxx -O2 -Dinline= -fPIC -shared %spwave %s -o %t.spwave.so
// RUN: %clangxx -O2 -Dinline= -mfma -DOTHER_FILE %s %t.serial.so -o %t.serial
// RUN: %clangxx -O2 -Dinline= -mfma -DOTHER_FILE %s %t.spwave.so -o %t.spwave
// RUN: %compare | FileCheck %s --check-prefix=OTHER
//
// The stamp is found behind what else precedes a function.
// RUN: %clangxx -O2 %s -o %t.serial
// RUN: %clangxx -O2 -fpatchable-function-entry=5,2 -falign-functions=64 %spwave %s \
// RUN:   -o %t.spwave
// RUN: %compare | FileCheck %s --check-prefix=OWN

// OWN:   calls=1 scheduled=1
// OTHER: calls=1 scheduled=0 {{.*}} another file's copy of a function

#include "../Inputs/harness.h"

[[gnu::noinline]] inline double blend(double A, double B) { return A * B - 1; }

#ifdef OTHER_FILE
#define scatter scatterElsewhere
#endif

KERNEL void scatter(int Count, const int *To, const double *From, double *X) {
  for (int I = 0; I < Count; I++)
    X[To[I]] = blend(X[To[I]], From[I]);
}

#ifndef OTHER_FILE
int main() {
  constexpr int Count = 1000;
  double *X = numbers(Count);
  scatter(Count, keys(Count, Count), numbers(Count), X);
  SHOW(X, Count);
}
#endif
