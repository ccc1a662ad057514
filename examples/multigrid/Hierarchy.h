//===- Hierarchy.h ----------------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A cube of grid points and ever coarser copies of it. Each has the 27-point
// operator with 26 on the diagonal and -1 for every neighbour, in natural order
// with Dirichlet boundaries.
//
//===----------------------------------------------------------------------===//

#ifndef MULTIGRID_HIERARCHY_H
#define MULTIGRID_HIERARCHY_H

#include "Matrix.h"

namespace multigrid {

struct Level {
  Matrix A;
  Vector Diagonal;
  /// Trilinear interpolation from the next level. The last level has none.
  Matrix Interpolation;
  /// Scratch for this level's residual and correction.
  Vector Work;
  /// Scratch for the next level's right-hand side and solution.
  Vector CoarseB, CoarseX;
};

/// The levels, finest first.
using Hierarchy = std::vector<Level>;

/// Returns the levels from an N x N x N grid down to one of side 1 or 2.
Hierarchy makeHierarchy(int N);

/// Sets X to an approximate solution of Levels[Depth].A X = B by one V-cycle.
/// The map from B to X is symmetric and positive definite.
void vCycle(Hierarchy &Levels, size_t Depth, const Vector &B, Vector &X);

} // namespace multigrid

#endif // MULTIGRID_HIERARCHY_H
