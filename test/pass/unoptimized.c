// Nothing happens at -O0, or to an optnone function.
//
// RUN: %clang -O0 -S -emit-llvm %s -o %t.plain
// RUN: %clang -O0 -fverify-intermediate-code -fpass-plugin=%plugin \
// RUN:   -S -emit-llvm %s -o %t.plugin
// RUN: diff %t.plain %t.plugin
//
// This function is in the form that the pass accepts, as the first run shows.
// RUN: %clang -O1 -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=spwave -S %t.ll | FileCheck %s --check-prefix=OPTIMIZED
// RUN: %opt -passes=forceattrs,spwave -force-attribute=sweep:noinline \
// RUN:   -force-attribute=sweep:optnone -S %t.ll \
// RUN:   | FileCheck %s --check-prefix=OPTNONE --implicit-check-not=spwave_enter
//
// OPTIMIZED: call i32 @spwave_enter(
// OPTNONE:   Function Attrs: {{.*}} optnone

#include "Inputs/sweep.c"
