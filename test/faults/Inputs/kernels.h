//===- kernels.h - One loop of each kind, with its data -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_FAULTS_INPUTS_KERNELS_H
#define SPWAVE_TEST_FAULTS_INPUTS_KERNELS_H

// NOLINTBEGIN: this header is C.
#include <stdint.h>

/// The name of a kernel, or null after the last.
const char *kernel_name(int Index);

/// Calls a kernel on new data, which is edited before the last call. Returns a
/// hash of all its results. Allocates nothing, and is thread-safe.
uint64_t run_kernel(int Index, int Calls);
// NOLINTEND

#endif // SPWAVE_TEST_FAULTS_INPUTS_KERNELS_H
