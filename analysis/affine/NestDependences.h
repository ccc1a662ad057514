//===- NestDependences.h - Exact dependences of an affine nest ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An iteration of the nest is a *row*, and an iteration of one chosen inner
/// loop, the *main* loop, is a *step*. What comes before the main loop belongs
/// to the first step, and what follows it to the last. isl finds the pairs of
/// steps that conflict. For `a[i][j] = a[i - 1][j + 1] + a[i][j - 1]` those are
///
///     { [i, t] -> [i + 1, t - 1]; [i, t] -> [i, t + 1] }
///
/// With a *skew* s, step t of row i is in column t + s * i. If no dependence
/// leads to an earlier column, as here for s = 1, then rectangles of rows and
/// columns can run as a wavefront. If each leads to a later one, as for s = 2,
/// then a column is a hyperplane in Lamport's sense: its steps are independent.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_AFFINE_NESTDEPENDENCES_H
#define SPWAVE_ANALYSIS_AFFINE_NESTDEPENDENCES_H

#include "analysis/affine/Delinearization.h"
#include "analysis/model/Polyhedron.h"
#include "isl/isl-noexceptions.h"

namespace spwave {

/// The accesses to one array, and the element of each.
struct ArrayElements {
  llvm::ArrayRef<const Access *> Accesses;
  llvm::ArrayRef<Element> Elements;
};

/// Every answer is false if it cannot be proved within the solver's budget.
class NestDependences {
public:
  /// \p Main may be null. \p Model must already have the facts at every access.
  NestDependences(NestModel &Model, const llvm::Loop *Main, const Solver &Isl);

  /// The pairs of steps that conflict through \p Array, in both orders.
  isl::map conflicts(ArrayElements Array);

  bool areRowsIndependent(const isl::map &Conflicts) const;
  /// Whether the main loop carries none of \p Conflicts.
  bool areStepsIndependent(const isl::map &Conflicts) const;
  bool allowsTiles(const isl::map &Conflicts, unsigned Skew) const;
  bool areColumnsIndependent(const isl::map &Conflicts, unsigned Skew) const;

private:
  isl::set domain(Place Where, const isl::space &Space);
  isl::set timed(Place Where, const isl::space &Space);
  isl::set touched(const Element &E, int64_t Unit, isl::set Points);

  NestModel &Model;
  const llvm::Loop *Main;
  Polynomial LastStep;
  BlockSet FromMain; ///< The main loop, and all that may follow it.
  isl::ctx Context;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_AFFINE_NESTDEPENDENCES_H
