//===- Domain.h - What is known to hold where an access runs --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The iteration domain of a block, as expressions that are not negative there.
/// They come from the branches that lead to the block, and from bounds on the
/// variables of inner loops. Those need no trip count. In
///
///     while (p < p_end && q < q_end)
///       if (col[p] < col[q]) p++; else q++;
///
/// `p` never falls below its first value, and never reaches `p_end`.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_MODEL_DOMAIN_H
#define SPWAVE_ANALYSIS_MODEL_DOMAIN_H

#include "analysis/model/IndexModel.h"
#include <map>

namespace spwave {

/// An integer comparison that is known to be true.
struct Comparison {
  llvm::CmpInst::Predicate Predicate;
  llvm::Value *Left, *Right;
  llvm::BasicBlock *Site;
};

/// What is known to be true at \p Site if \p Condition is as \p Holds says.
llvm::SmallVector<Comparison> comparisonsIn(llvm::Value *Condition, bool Holds,
                                            llvm::BasicBlock *Site);

/// What is known to be true on the edge between two blocks.
llvm::SmallVector<Comparison> comparisonsOn(llvm::BasicBlock *From,
                                            llvm::BasicBlock *To);

class Domain {
public:
  explicit Domain(IndexModel &Model) : Model(Model) {}

  IndexModel &model() const { return Model; }

  /// The facts at \p Block, from the innermost outwards.
  llvm::ArrayRef<Affine> factsAt(llvm::BasicBlock *Block);
  llvm::SmallVector<Comparison> comparisonsAt(llvm::BasicBlock *Block) const;

  /// Returns a lower bound on \p E at \p Block that \p L does not change.
  std::optional<Affine> minimize(Affine E, llvm::BasicBlock *Block,
                                 const llvm::Loop &L);
  std::optional<Affine> maximize(const Affine &E, llvm::BasicBlock *Block,
                                 const llvm::Loop &L);

  /// An inner loop that has ended by \p Block, and has a variable in \p E.
  const llvm::Loop *finishedLoopIn(const Affine &E,
                                   const llvm::BasicBlock *Block) const;

private:
  using Facts = llvm::SmallVector<Affine, 4>;

  void addFacts(const Comparison &C, Facts &Out);
  void addBounds(llvm::PHINode &Phi, const llvm::Loop &L, Facts &Out);
  std::optional<Affine> findLimit(const Affine &Next, int64_t Step,
                                  const Affine &Start, const llvm::Loop &L);
  bool neverFalls(const Affine &Change, const Affine &Variable, int Sign,
                  const llvm::Loop &L, unsigned Depth, Affine &Proof);

  IndexModel &Model;
  std::map<llvm::BasicBlock *, Facts> ByBlock;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_MODEL_DOMAIN_H
