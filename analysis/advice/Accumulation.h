//===- Accumulation.h - Values that are only added to -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This serves the advisor, which looks at loops as the user wrote them and
/// proves nothing. So it is more lenient than the reductions of a kernel.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_ADVICE_ACCUMULATION_H
#define SPWAVE_ANALYSIS_ADVICE_ACCUMULATION_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace spwave {

enum class Accumulation : uint8_t {
  None,    ///< The value is put to some other use.
  Exact,   ///< A count, an extremum, or the last of some values.
  Sum,     ///< Of floating-point numbers.
  Product, ///< Likewise.
};

/// What becomes of \p Start among the instructions that are \p InScope. It may
/// end up in a store to an address that \p IsHome.
Accumulation
accumulationOf(llvm::Value &Start,
               llvm::function_ref<bool(const llvm::Instruction &)> InScope,
               llvm::function_ref<bool(const llvm::Value *)> IsHome);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_ADVICE_ACCUMULATION_H
