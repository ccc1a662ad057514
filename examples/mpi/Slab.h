//===- Slab.h - One rank's rows of the Laplacian --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The 7-point Laplacian on a cubic grid, split among the ranks by whole planes.
// A rank numbers its own points from zero. Copies of the neighbouring ranks'
// nearest planes, the halo, come after them:
//
//   | own points: Rows | plane below: Plane | plane above: Plane |
//
// Nothing here communicates.
//
//===----------------------------------------------------------------------===//

#ifndef MPICG_SLAB_H
#define MPICG_SLAB_H

#include <vector>

namespace mpicg {

using Vector = std::vector<double>;

/// Compressed sparse rows. A row's columns ascend, so the halo's come last.
struct Slab {
  int Rows = 0;
  int FirstRow = 0; ///< In the whole matrix.
  int Plane = 0;    ///< Points in a plane.
  bool HasBelow = false, HasAbove = false;
  std::vector<int> RowStart, Column;
  std::vector<int> Diagonal; ///< Each row's diagonal, as an index of Column.
  Vector Value;

  /// The length of a vector with a halo.
  int columns() const { return Rows + 2 * Plane; }
};

/// Returns the share of \p Rank. It is empty if Rank is \p Side or more.
Slab makeSlab(int Side, int Rank, int Ranks);

/// Computes Y = A X. X has a halo.
void multiply(const Slab &A, const Vector &X, Vector &Y);

/// Solves (D + L) Y = R, within the rank's diagonal block.
void forwardSweep(const Slab &A, const Vector &R, Vector &Y);

/// Solves (D + U) Z = D Y, within that block. Z has a halo of zeros.
void backwardSweep(const Slab &A, const Vector &Y, Vector &Z);

} // namespace mpicg

#endif
