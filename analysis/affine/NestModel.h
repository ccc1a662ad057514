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
#include <deque>
#include <optional>

namespace spwave {

struct Comparison;

/// What holds whenever a block runs. All of it is affine.
struct BlockFacts {
  /// Adds those of \p Other that are new.
  void add(const BlockFacts &Other);
  bool includes(const BlockFacts &Other) const;

  llvm::SmallVector<Polynomial> NonNegative, NonZero;
  /// Each with a number that divides it.
  llvm::SmallVector<std::pair<Polynomial, int64_t>, 0> Multiples = {};
  /// The block also runs whenever they hold.
  bool Exact = true;
};

/// Values that an affine expression is never below, and never above.
struct Interval {
  llvm::SmallVector<Polynomial, 1> Lows, Highs;
};

/// The times when a block runs, or some of them. See Cases.cpp.
struct Place {
  bool operator==(const Place &) const = default;

  llvm::BasicBlock *Site;
  /// Null, or all that holds there in one case.
  const BlockFacts *Case = nullptr;
};

class NestModel {
public:
  /// The parameter that is the trip count of the nest's own loop.
  static constexpr Symbol Trips = NumCounters;

  struct Assumption {
    Place Where;
    Polynomial Value;
    int64_t Min, Max;
  };

  NestModel(const Kernel &K, ControlFlow &Flow, llvm::ScalarEvolution &SE);

  const ControlFlow &flow() const { return Flow; }
  bool isInput(const llvm::Value *V) const { return K.isInput(V); }
  llvm::ScalarEvolution &evolution() { return SE; }
  /// The parameters after Trips. Each stands for its expression, read as
  /// signed.
  llvm::ArrayRef<const llvm::SCEV *> parameters() const {
    return Parameters.getArrayRef();
  }
  llvm::ArrayRef<Assumption> assumptions() const { return Assumptions; }

  /// What holds everywhere, given the assumptions.
  const BlockFacts &axioms() const { return Axioms; }

  /// The distance in bytes from the one input, global or loaded pointer that
  /// \p Pointer is derived from.
  std::optional<Polynomial> offset(llvm::Value *Pointer,
                                   llvm::BasicBlock *Site);
  std::optional<Polynomial> size(llvm::Value *Bytes, llvm::BasicBlock *Site);
  /// \p S is a 64-bit expression of the inputs.
  std::optional<Polynomial> invariant(const llvm::SCEV *S);

  /// The highest value of the counter of \p L, if \p L is sure to reach it.
  std::optional<Polynomial> rounds(const llvm::Loop &L);
  /// The difference of the two sides of a comparison.
  std::optional<Polynomial> difference(const Comparison &C);

  /// Assumes that \p C holds, if it can.
  bool assume(const Comparison &C);

  /// The parameters that are among Kernel::Directions.
  llvm::SmallVector<Symbol, 2> directions();
  /// Assumes that \p Direction is 1 or -1.
  void assumeUnit(Symbol Direction);

  /// It is a copy, since a failed attempt replaces what is stored.
  BlockFacts factsAt(llvm::BasicBlock *Block);
  BlockFacts factsAt(Place Where) {
    return Where.Case ? *Where.Case : factsAt(Where.Site);
  }

  /// Bounds on \p Value that hold no counter. Fails if it has none.
  std::optional<Interval> bound(const Polynomial &Value, Place Where);

  /// Calls \p Translate once for each way in which the choices that it meets
  /// can fall, and returns where each applies. Fails if \p Translate does.
  std::optional<llvm::SmallVector<Place>>
  forEachCase(llvm::BasicBlock *Site, llvm::function_ref<bool()> Translate);

  /// Runs \p Try. If that fails, forgets all that it has assumed.
  bool tentatively(llvm::function_ref<bool()> Try);
  /// Runs \p Look, and keeps only the parameters that it has found.
  void survey(llvm::function_ref<void()> Look);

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
  void note(llvm::BasicBlock *Site, const Polynomial &Value, int64_t Min,
            int64_t Max);

  // These are in Cases.cpp.
  std::optional<Polynomial> translateChoice(const llvm::SCEV *S,
                                            llvm::BasicBlock *Site);
  std::optional<Polynomial> chooseOperand(const llvm::SCEVMinMaxExpr &S,
                                          llvm::BasicBlock *Site);
  std::optional<Polynomial> chooseValue(llvm::Instruction &Choice,
                                        llvm::BasicBlock *Site);
  std::optional<int64_t> chooseQuotient(const llvm::SCEV *Key,
                                        const Polynomial &Dividend,
                                        const Polynomial &Divisor,
                                        int64_t Least, llvm::BasicBlock *Site);
  std::optional<Polynomial>
  chooseRemainder(const llvm::SCEV *Key,
                  const std::optional<Polynomial> &Dividend,
                  const std::optional<Polynomial> &Divisor, int64_t Least,
                  llvm::BasicBlock *Site);
  bool chooseNegative(llvm::Instruction &Remainder, llvm::BasicBlock *Site);
  std::optional<Polynomial> chooseSignedRemainder(llvm::Instruction &Remainder,
                                                  llvm::BasicBlock *Site);
  std::optional<Polynomial> parityOf(const llvm::SCEV *S,
                                     llvm::BasicBlock *Site);
  bool chooseTruth(const llvm::SCEV *Condition, llvm::BasicBlock *Site);
  void addGiven(llvm::ArrayRef<Comparison> Known, llvm::BasicBlock *Site);
  unsigned choose(const llvm::SCEV *Key, unsigned Ways);
  BlockFacts factsSoFar(llvm::BasicBlock *Site);

  const llvm::SCEV *at(llvm::Value *V, llvm::BasicBlock *Site);
  void addGuard(const Comparison &C, BlockFacts &Facts);
  std::optional<Polynomial> roundsByStep(const llvm::SCEV *Count,
                                         const llvm::Loop &L,
                                         Polynomial &Counter);
  void addCounter(const llvm::Loop &L, BlockFacts &Facts);

  const Kernel &K;
  ControlFlow &Flow;
  llvm::ScalarEvolution &SE;
  llvm::SetVector<const llvm::SCEV *> Parameters;
  std::vector<Assumption> Assumptions;
  std::map<llvm::BasicBlock *, BlockFacts> ByBlock;
  BlockFacts Axioms;
  unsigned JoinDepth = 0;

  struct Decision {
    const llvm::SCEV *Key;
    unsigned Way, Ways;
  };
  /// While there is a case, what follows from its decisions.
  std::optional<BlockFacts> Given;
  llvm::SmallVector<Decision> Decisions;
  std::deque<BlockFacts> Cases;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_AFFINE_NESTMODEL_H
