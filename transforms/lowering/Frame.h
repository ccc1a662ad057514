//===- Frame.h - What generated functions know of a call ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// spwave_call::env points to a structure with the kernel's inputs, followed by
/// the values with which the original loop is to resume, and then by the
/// carried scalars as far as they have been folded.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_LOWERING_FRAME_H
#define SPWAVE_TRANSFORMS_LOWERING_FRAME_H

#include "analysis/plan/Plan.h"

#include "llvm/IR/IRBuilder.h"

namespace spwave {

llvm::StructType *environmentType(const Kernel &K);

class Frame {
public:
  /// Loads the inputs of the spwave_call at \p Call.
  Frame(const Plan &P, llvm::IRBuilderBase &B, llvm::Value *Call);

  /// Takes the inputs that are among \p Bases from spwave_call::bases instead.
  void rebase(llvm::IRBuilderBase &B, llvm::Value *Call,
              llvm::ArrayRef<llvm::Value *> Bases);

  llvm::Value *trips() const { return Trips; }
  llvm::ArrayRef<llvm::Value *> inputs() const { return Inputs; }
  /// \p Base is an input of the kernel, or a global.
  llvm::Value *base(llvm::Value *Base) const;
  llvm::Value *input(unsigned Index) const { return Inputs[Index]; }

  /// The kernel's arguments for an iteration. Serial scalars are poison.
  llvm::SmallVector<llvm::Value *> arguments(llvm::IRBuilderBase &B,
                                             llvm::Value *Iteration) const;
  /// An element of an array of records.
  llvm::Value *record(llvm::IRBuilderBase &B, llvm::Value *Records,
                      llvm::Value *Index) const;
  /// Where a carried scalar is kept from one fold to the next.
  llvm::Value *folded(llvm::IRBuilderBase &B, unsigned Index) const;
  /// Enters the recurrences that \p Iteration hands on into their table.
  void tabulate(llvm::IRBuilderBase &B, llvm::Value *Iteration,
                const Marker &Next) const;
  /// Stores the values with which the original loop is to resume.
  void storeState(llvm::IRBuilderBase &B, const Marker &State) const;

private:
  llvm::Value *cell(llvm::IRBuilderBase &B, llvm::Value *Iteration,
                    size_t Column) const;

  const Plan &P;
  llvm::Value *Environment, *Trips, *Recurrences, *RecordBytes;
  llvm::SmallVector<llvm::Value *> Inputs;
};

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_LOWERING_FRAME_H
