//===- Interpreter.h - Runs a kernel ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Blocks run from the last to the first, and so do the threads of a block,
/// each up to its next barrier. Code that relies on the serial order thus goes
/// wrong on every run. All threads of a block must reach the same barrier, or
/// all exit.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_INTERPRETER_H
#define SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_INTERPRETER_H

#include "Memory.h"
#include "Program.h"

namespace simulator {

struct Launch {
  const Kernel *Function;
  unsigned Blocks, Threads;
  std::vector<uint8_t> Arguments;
};

/// Stops at the first fault, and describes it on stderr.
Status interpret(Launch &L, Memory &Global);

} // namespace simulator

#endif // SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_INTERPRETER_H
