//===- Pitches.h - How values move from row to row --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A value is *regular* if it takes the same sequence of values in each
/// iteration, or *row*, but for a *pitch* that is added once for each row
/// before. In
///
///     for (i = 0; i < n; i++)
///       for (h = 1; h < m; h *= 2)
///         for (j = 0; j < h; j++)
///           a[i * m + j] += w[j + h];
///
/// the pitch of `j + h` is zero, and that of `i * m + j` is m. Neither is
/// affine, but one row shows where all others fall. This is a divergence
/// analysis, as for the threads of a GPU.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_DATAFLOW_PITCHES_H
#define SPWAVE_ANALYSIS_DATAFLOW_PITCHES_H

#include "analysis/kernel/Accesses.h"
#include "analysis/kernel/ControlFlow.h"

#include "llvm/Analysis/ScalarEvolution.h"

namespace spwave {

class Pitches {
public:
  Pitches(const Kernel &K, llvm::ArrayRef<Access> Accesses,
          const ControlFlow &Flow, llvm::ScalarEvolution &SE);

  /// A 64-bit expression of the inputs, or null if \p V is irregular. A branch
  /// is regular if it goes the same ways in every row.
  const llvm::SCEV *of(const llvm::Value *V) const;
  /// Null too if the size of \p A differs from row to row.
  const llvm::SCEV *of(const Access &A) const;

  /// Whether an irregular branch may keep \p Block from running.
  bool isUncertain(const llvm::BasicBlock *Block) const {
    return Uncertain.contains(Block);
  }

private:
  struct Pitch {
    bool operator==(const Pitch &) const = default;

    const llvm::SCEV *Step = nullptr;
    /// It is known to hold only modulo the width of its type.
    bool MayWrap = false;
    /// A term that is a 32-bit value of that kind, extended. If the address is
    /// right in the first and the last row, one such term has not wrapped in
    /// between. The runtime checks that.
    const llvm::Value *Extended = nullptr;
  };

  Pitch lookUp(const llvm::Value *V) const;
  bool isUniform(const llvm::Value *V) const { return of(V) == Zero.Step; }
  Pitch evaluate(llvm::Instruction &I);
  Pitch evaluateChoice(llvm::Instruction &I) const;
  Pitch evaluateAddress(llvm::GetElementPtrInst &Address);
  Pitch evaluateArithmetic(llvm::Instruction &I);
  Pitch extend(llvm::Value *Narrow, bool IsExact) const;
  Pitch add(Pitch X, Pitch Y) const;
  Pitch multiply(Pitch X, const llvm::SCEV *Factor) const;
  void diverge(llvm::BasicBlock &From);

  const Kernel &K;
  const ControlFlow &Flow;
  llvm::ScalarEvolution &SE;
  const Pitch Zero;
  llvm::SmallPtrSet<const llvm::Instruction *, 16> ReadOnlyLoads;
  /// Has no entry for an instruction that has not been reached yet.
  llvm::DenseMap<const llvm::Value *, Pitch> Known;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> Uncertain;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_DATAFLOW_PITCHES_H
