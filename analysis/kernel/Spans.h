//===- Spans.h - Neighbouring accesses as one -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Unrolled code on small blocks makes hundreds of accesses at constant
/// distances from a few addresses. Analyses whose time or output grows with
/// each access look at spans instead.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_SPANS_H
#define SPWAVE_ANALYSIS_KERNEL_SPANS_H

#include "analysis/kernel/Accesses.h"

namespace llvm {
class ScalarEvolution;
} // namespace llvm

namespace spwave {

/// Consecutive bytes that one block reads, or writes.
struct Span {
  explicit Span(const Access &A) : First(&A), Bytes(A.Bytes), At(A.At) {}

  const Access *First;
  int64_t Offset = 0; ///< From the pointer of First.
  llvm::Value *Bytes;
  /// The first of the reads, or the last of the writes.
  llvm::Instruction *At;
};

/// Covers exactly the bytes that \p Accesses do, which must be in the order of
/// the program. A read of what its block has just written is left out. Of two
/// spans at one instruction, the read comes first.
llvm::SmallVector<Span> findSpans(llvm::ArrayRef<const Access *> Accesses,
                                  llvm::ScalarEvolution &SE);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_SPANS_H
