//===- Matrix.h - One rank's rows of a sparse matrix ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Rows are dealt to the ranks block-cyclically. With blocks of two and three
// ranks:
//
//   row      0 1 2 3 4 5 6 7 8
//   owner    0 0 1 1 2 2 0 0 1
//   local    0 1 0 1 0 1 2 3 2
//
// Nothing here communicates.
//
//===----------------------------------------------------------------------===//

#ifndef MPITRANSPOSE_MATRIX_H
#define MPITRANSPOSE_MATRIX_H

#include "Array.h"

#include <vector>

namespace mpitranspose {

struct Distribution {
  int Rank = 0, Ranks = 1;
  Index Block = 1;

  int owner(Index Row) const { return Row / Block % Ranks; }
  Index local(Index Row) const {
    return Row / Block / Ranks * Block + Row % Block;
  }
  /// The inverse of local, for this rank's rows.
  Index global(Index Local) const {
    return (Local / Block * Ranks + Rank) * Block + Local % Block;
  }
  /// How many of \p Rows rows belong to \p Owner.
  Index share(Index Rows, int Owner) const;
};

/// Compressed sparse rows: local row I has the entries from RowStart[I] up to
/// RowStart[I + 1]. Columns are numbered as in the whole matrix.
struct Matrix {
  Index Rows = 0, Columns = 0; ///< Of the whole matrix.
  Index LocalRows = 0;
  std::vector<Count> RowStart;
  Array<Index> Column;
  Array<double> Value;

  /// Makes this rank's rows, all empty.
  Matrix(const Distribution &D, Index Rows, Index Columns);

  /// Given the length of each row I in RowStart[I + 1], turns the lengths into
  /// starts and allocates the entries.
  void allocateEntries();

  Count entries() const { return RowStart.back(); }
};

/// Returns this rank's rows of a matrix that does not depend on \p D. A row has
/// from 0 to 2 \p MeanLength entries in random columns, which may repeat.
Matrix makeRandomMatrix(const Distribution &D, Index Rows, Index Columns,
                        Index MeanLength);

/// Hashes each row's number, columns and values in order, and adds the hashes.
/// The sum of this over the ranks does not depend on \p D.
std::uint64_t checksum(const Distribution &D, const Matrix &A);

} // namespace mpitranspose

#endif
