//===- Polyhedron.h - Constraints on two iterations, in isl ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The terms of two iterations, *source* and *sink*, are the variables of an
/// integer set. An uninterpreted function is replaced by one variable for each
/// call (Venkat et al., section II-B). isl works under a budget of operations,
/// so that giving up is reproducible. Once that is spent nothing is proved.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_MODEL_POLYHEDRON_H
#define SPWAVE_ANALYSIS_MODEL_POLYHEDRON_H

#include "analysis/model/Affine.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include <memory>

struct isl_basic_set;
struct isl_ctx;

namespace spwave {

enum class Side : uint8_t { Source, Sink };

inline Side opposite(Side S) {
  return S == Side::Source ? Side::Sink : Side::Source;
}

/// The sum of an expression in the source and an expression in the sink.
struct Joint {
  Joint(Side S, const Affine &E) { of(S) = E; }
  Affine &of(Side S) { return S == Side::Source ? Source : Sink; }
  const Affine &of(Side S) const { return S == Side::Source ? Source : Sink; }
  Joint operator-(Joint Other) const;
  Joint operator-(int64_t Constant) const {
    return *this - Joint(Side::Source, Constant);
  }

  Affine Source, Sink;
};

/// The isl context for one loop.
class Solver {
public:
  explicit Solver(unsigned Operations);
  /// Whether an answer has been cut short by the budget.
  bool isSpent() const;
  isl_ctx *get() const { return Context.get(); }

private:
  std::unique_ptr<isl_ctx, void (*)(isl_ctx *)> Context;
};

class Polyhedron {
public:
  /// A term as it is in one of the iterations. Inputs belong to the source.
  using Variable = std::pair<const Term *, Side>;

  explicit Polyhedron(const Solver &Isl);

  void addNonNegative(const Joint &E);
  void addZero(const Joint &E);

  bool isProvedEmpty() const;
  bool provesNonNegative(const Joint &E);
  bool provesZero(const Joint &E);

  llvm::ArrayRef<Variable> variables() const { return Variables.getArrayRef(); }

  /// Expresses \p Unknown through inputs and some of \p Known, which are terms
  /// of the other iteration, if the constraints fix it.
  std::optional<Affine> solveFor(Variable Unknown,
                                 llvm::ArrayRef<const Term *> Known) const;

private:
  struct Releaser {
    void operator()(isl_basic_set *Set) const;
  };
  using Set = std::unique_ptr<isl_basic_set, Releaser>;

  Set with(const Joint &E);

  llvm::SetVector<Variable> Variables;
  Set Points;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_MODEL_POLYHEDRON_H
