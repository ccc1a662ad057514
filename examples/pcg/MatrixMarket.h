//===- MatrixMarket.h -------------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Reads a square matrix from a Matrix Market file: coordinate or array; real,
// integer or pattern; general, symmetric or skew-symmetric. For example:
//
//   %%MatrixMarket matrix coordinate real symmetric
//   2 2 3
//   1 1 4.0
//   2 1 -1.0
//   2 2 4.0
//
// Symmetry is expanded, duplicates are summed and explicit zeros are kept.
//
//===----------------------------------------------------------------------===//

#ifndef PCG_MATRIXMARKET_H
#define PCG_MATRIXMARKET_H

#include "LineReader.h"
#include "Matrix.h"

namespace pcg {

/// Twice this many, after symmetric expansion, still fit in an int.
constexpr int MaxEntries = 1'000'000'000;

struct MatrixFile {
  Matrix A;
  /// The line that gave each element of A.Value, or 0 for a sum of several.
  std::vector<long long> Lines;
};

/// Throws ReadError if the file is unreadable, malformed or past a limit.
MatrixFile readMatrixMarket(const std::string &Path);

} // namespace pcg

#endif // PCG_MATRIXMARKET_H
