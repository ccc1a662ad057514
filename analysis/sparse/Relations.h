//===- Relations.h - Dependence relations and their simplification --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Sections II and III of Venkat et al. There is one conjunction of constraints
/// for each pair of regions of which one is written, and each order of the two
/// iterations. Simplification ends in one of three ways: the conjunction is
/// empty, it gives one iteration as a function of the other, or nothing useful
/// is known. For Gauss-Seidel's write of `x[i]` and later read of `x[col[j]]`:
///
///     { i -> i' : i = col(j') < i' and rowptr(i') <= j' < rowptr(i' + 1) }
///
/// An inspector scans that by visiting each j', and reports an edge of the
/// dependence graph.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_SPARSE_RELATIONS_H
#define SPWAVE_ANALYSIS_SPARSE_RELATIONS_H

#include "analysis/model/Polyhedron.h"
#include "analysis/sparse/Region.h"

namespace spwave {

struct Relation {
  enum Outcome : uint8_t {
    Unknown,
    Empty,
    Solved,   ///< One iteration can name the other.
    Subsumed, ///< The edge of another relation covers it.
  };

  const Region &region(Side S) const {
    return S == Side::Source ? *Source : *Sink;
  }

  /// The source belongs to the earlier iteration.
  const Region *Source, *Sink;
  Outcome Result = Unknown;
  /// For an edge: the iteration that finds it, and the number of the other.
  Side Finder = Side::Sink;
  Affine Other = {};
};

/// Builds and simplifies the relations among \p Regions, which must outlive
/// them. The segments of the regions are taken as true.
std::vector<Relation> relate(llvm::ArrayRef<Region> Regions, Domain &Dom,
                             const Solver &Isl);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_SPARSE_RELATIONS_H
