//===- Arithmetic.h - What PTX instructions compute -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_ARITHMETIC_H
#define SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_ARITHMETIC_H

#include "Program.h"

namespace simulator {

/// The result of an instruction that only reads \p Slots and the carry flag.
/// The floating-point mode must be the default one.
uint64_t compute(const Instruction &I, const uint64_t *Slots, bool &Carry);

} // namespace simulator

#endif // SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_ARITHMETIC_H
