//===- Parser.h - Reads PTX text --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Accepts a module of kernels as LLVM's NVPTX back end prints it, with no
/// other functions, no variables and no shared memory.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_PARSER_H
#define SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_PARSER_H

#include "Program.h"

#include <optional>
#include <string_view>

namespace simulator {

/// Says on stderr what it refuses.
std::optional<Module> parse(std::string_view Ptx);

} // namespace simulator

#endif // SPWAVE_TEST_OFFLOAD_INPUTS_DRIVER_PARSER_H
