//===- IndexDataflow.h - Which values an inspector can know ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An inspector runs before the loop, so it can know only values that follow
/// from the inputs and from arrays which the loop leaves alone. All others are
/// *unavailable*: floating-point numbers, whatever is loaded from an array that
/// the loop writes, and what depends on those through data or control.
///
/// Two different pointers are presumed not to alias. The runtime checks that no
/// write falls on anything that an inspector has read.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_DATAFLOW_INDEXDATAFLOW_H
#define SPWAVE_ANALYSIS_DATAFLOW_INDEXDATAFLOW_H

#include "analysis/dataflow/Carried.h"
#include "analysis/kernel/Accesses.h"

namespace spwave {

class IndexDataflow {
public:
  /// The arrays at the bases in \p Replayed count as known though written.
  IndexDataflow(const Kernel &K, llvm::ArrayRef<Access> Accesses,
                const CarriedScalars &Carried, ControlFlow &Flow,
                llvm::ArrayRef<llvm::Value *> Replayed = {});

  bool isUnavailable(const llvm::Value *V) const;
  /// Whether \p Block is in an inner loop that ends on an unavailable value.
  bool isInUnavailableLoop(const llvm::BasicBlock *Block) const {
    return UnavailableLoopBlocks.contains(Block);
  }
  /// Whether available values alone decide how often \p Block runs.
  bool isCertain(llvm::BasicBlock *Block) const;

private:
  void mark(const llvm::Value *V);
  void spreadFromBranch(const llvm::BranchInst &Branch);

  ControlFlow &Flow;
  llvm::SmallSetVector<const llvm::Value *, 32> Unavailable;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> UnavailableLoopBlocks;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_DATAFLOW_INDEXDATAFLOW_H
