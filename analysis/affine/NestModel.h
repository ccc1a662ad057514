//===- NestModel.h - A kernel's integers as polynomials -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Translates what ScalarEvolution finds. A polynomial equals the IR's value
/// modulo the width of its type. Where the IR extends or compares a value, the
/// model notes the *assumption* that the polynomial is within the type's range,
/// and that is checked before each call. So `a[i * n + j]` in `int` arithmetic
/// is as good as in `size_t`, and code that really wraps stays serial.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_AFFINE_NESTMODEL_H
#define SPWAVE_ANALYSIS_AFFINE_NESTMODEL_H

#include "analysis/affine/Polynomial.h"
#include "analysis/kernel/Accesses.h"
#include "analysis/kernel/ControlFlow.h"
#include "analysis/kernel/Evolution.h"
#include "llvm/ADT/SetVector.h"
#include <optional>

namespace spwave {

struct Comparison;

/// What holds whenever a block runs. All of it is affine.
struct BlockFacts {
  llvm::SmallVector<Polynomial> NonNegative, NonZero;
  /// The block also runs whenever they hold.
  bool Exact = true;
};

/// Values that an affine expression is never below, and never above.
struct Interval {
  llvm::SmallVector<Polynomial, 1> Lows, Highs;
};

class NestModel {
public:
  /// The parameter that is the trip count of the nest's own loop.
  static constexpr Symbol Trips = NumCounters;

  struct Assumption {
    llvm::BasicBlock *Site;
    Polynomial Value;
    int64_t Min, Max;
  };

  NestModel(const Kernel &K, ControlFlow &Flow);

  const ControlFlow &flow() const { return Flow; }
  bool isInput(const llvm::Value *V) const { return K.isInput(V); }
  llvm::ScalarEvolution &evolution() { return Analysis.SE; }
  /// The parameters after Trips. Each stands for its expression, read as
  /// signed.
  llvm::ArrayRef<const llvm::SCEV *> parameters() const {
    return Parameters.getArrayRef();
  }
  llvm::ArrayRef<Assumption> assumptions() const { return Assumptions; }

  /// The distance in bytes from the base of \p A.
  std::optional<Polynomial> offset(const Access &A);
  std::optional<Polynomial> bytes(const Access &A);
  /// The highest value of the counter of \p L, if \p L is sure to reach it.
  std::optional<Polynomial> rounds(const llvm::Loop &L);
  /// The difference of the two sides of a comparison.
  std::optional<Polynomial> difference(const Comparison &C);

  /// A parameter that is the lesser of two values, or with Sign -1 the greater.
  struct Extremum {
    Polynomial Value, First, Second;
    int Sign;
  };
  llvm::SmallVector<Extremum, 1> extrema();

  const BlockFacts &factsAt(llvm::BasicBlock *Block);
  /// Bounds on \p Value at \p Site that hold no counter. Fails if it has none.
  std::optional<Interval> bound(const Polynomial &Value,
                                llvm::BasicBlock *Site);

private:
  enum class Reading : uint8_t { Modular, Signed, Unsigned };

  /// Notes no assumption and no parameter unless \p Accept likes the result.
  std::optional<Polynomial>
  attempt(llvm::function_ref<std::optional<Polynomial>()> Translate,
          llvm::function_ref<bool(const Polynomial &)> Accept);
  std::optional<Polynomial> affine(const llvm::SCEV *S, llvm::BasicBlock *Site,
                                   Reading How);
  std::optional<Polynomial> read(const llvm::SCEV *S, llvm::BasicBlock *Site,
                                 Reading How);
  std::optional<Polynomial> translate(const llvm::SCEV *S,
                                      llvm::BasicBlock *Site);
  std::optional<Polynomial> translateJoin(llvm::PHINode &Phi,
                                          llvm::BasicBlock *Site);
  std::optional<Polynomial> translateExtremum(const llvm::SCEVMinMaxExpr &S,
                                              llvm::BasicBlock *Site);
  std::optional<Polynomial> parameter(const llvm::SCEV *S);
  const llvm::SCEV *at(llvm::Value *V, llvm::BasicBlock *Site);
  void addGuard(const Comparison &C, BlockFacts &Facts);
  void addCounter(const llvm::Loop &L, BlockFacts &Facts);

  const Kernel &K;
  ControlFlow &Flow;
  Evolution Analysis;
  llvm::SetVector<const llvm::SCEV *> Parameters;
  std::vector<Assumption> Assumptions;
  std::map<llvm::BasicBlock *, BlockFacts> ByBlock;
  unsigned JoinDepth = 0;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_AFFINE_NESTMODEL_H
