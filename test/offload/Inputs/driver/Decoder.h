//===- Decoder.h - The meaning of a PTX mnemonic ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Accepts only instructions whose result is the same on every GPU:
/// `add.rn.f64`, but neither `add.f64`, which ptxas may fuse, nor
/// `add.rn.ftz.f32`.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_DECODER_H
#define SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_DECODER_H

#include "Program.h"

#include <optional>

namespace simulator {

/// Reads a name such as "u32".
std::optional<Type> decodeType(const std::string &Name);

/// Gives an instruction without its guard and operands, or nothing to refuse
/// it. \p Operands counts as Instruction::Operands does.
std::optional<Instruction> decode(const std::string &Mnemonic, size_t Operands);

} // namespace simulator

#endif // SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_DECODER_H
