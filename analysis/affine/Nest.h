//===- Nest.h - The arrays and tiles of an affine nest --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A nest is affine if every access is to an Element. A single loop is the
/// simplest case. Nothing is inspected: a few products before each call give
/// the extent of each array, and verify what the model has assumed.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_AFFINE_NEST_H
#define SPWAVE_ANALYSIS_AFFINE_NEST_H

#include "analysis/affine/Delinearization.h"

namespace spwave {

/// Accesses whose overlap with all others is checked at run time.
struct NestArray {
  llvm::Value *Base;
  llvm::SmallVector<const Access *> Accesses = {};
  std::vector<Element> Elements = {};
  Shape Dimensions = {};
  /// Different subscripts must mean different bytes.
  bool IsInjective = false;
  /// For rows that are allocated one by one, the position of their table in
  /// Nest::Arrays. Their base is the null pointer.
  std::optional<unsigned> Table = std::nullopt;
  /// For a table, its pointers are at this offset, give or take strides.
  int64_t FirstPointer = 0, PointerStride = 0;

  bool isWritten() const {
    return llvm::any_of(Accesses, [](const Access *A) { return A->Writes; });
  }
  /// Whether it is a single load with FixedTag.
  bool isFixed() const { return Accesses.front()->isFixed(); }
};

/// How the rows of a nest are cut into steps. See NestDependences.h.
struct Steps {
  const llvm::Loop *Main;
  Polynomial Last; ///< The number of a row's last step.
  bool Pipelined = false;
  unsigned Skew = 0;
  /// So many independent steps run in lockstep: those of one column, or of one
  /// row. One of the two is 1.
  unsigned RowLanes = 1, ColumnLanes = 1;
};

struct Nest {
  /// No product in a check may be larger, so that sums cannot overflow.
  static constexpr int64_t MaxValue = int64_t{1} << 56;

  /// A value that must stay from Min to Max.
  struct Limit {
    Shape Value;
    int64_t Min, Max;
  };

  Nest(const Kernel &K, ControlFlow &Flow, llvm::ScalarEvolution &SE)
      : Model(K, Flow, SE) {}

  /// Runs \p Try, and finds the limits for what it has assumed. If either
  /// fails, the nest is as it was.
  bool tentatively(llvm::function_ref<bool()> Try);

  NestModel Model;
  std::vector<NestArray> Arrays;
  std::vector<Limit> Limits;
  size_t Limited = 0; ///< The assumptions that they stand for.
  /// Conditions on the inputs alone, with the value that each must have.
  llvm::SmallVector<std::pair<llvm::Value *, bool>> Guards;
  /// Bounds on the trip counts of those inner loops that have any.
  llvm::DenseMap<const llvm::Loop *, Interval> Trips;
  /// None if each row runs whole.
  std::optional<Steps> Cut;
  /// How a device may cut the rows. If that is pipelined, the steps of each
  /// column are independent. Otherwise all steps are.
  std::optional<Steps> DeviceCut;
};

// These judge whether lanes would gain, and whether they would all take the
// same branches. They return 1 if not. Independence is for the caller to prove.

/// Lanes in neighbouring columns of one row, which become vector operations.
unsigned columnLanesFor(Nest &N);

/// Lanes in neighbouring rows of one column, under \p Skew.
unsigned rowLanesFor(Nest &N, unsigned Skew);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_AFFINE_NEST_H
