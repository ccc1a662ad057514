//===- Transpose.h - Transposition across ranks ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The three buffers of Bandera and Zapata's sparse privatization (their section
// 2.3). With each, a rank collects its entries for the ranks that own their
// columns, exchanges them, and mixes what arrives into its rows of the result.
//
// The result is distributed like the matrix, and is that of a serial
// transposition: each row is sorted by column, and duplicates keep their order.
// Every rank has to make the same call.
//
//===----------------------------------------------------------------------===//

#ifndef MPITRANSPOSE_TRANSPOSE_H
#define MPITRANSPOSE_TRANSPOSE_H

#include "Exchange.h"
#include "Matrix.h"

namespace mpitranspose {

/// Sends entries in the order of their visit, with both coordinates.
Matrix transposeUnsorted(const Distribution &D, const Matrix &A, Exchange &X);

/// Links each entry into a list for its new row, and sends the lists as runs.
Matrix transposeLists(const Distribution &D, const Matrix &A, Exchange &X);

/// Counts the entries of each new row, and puts each straight into its run.
Matrix transposeHistogram(const Distribution &D, const Matrix &A, Exchange &X);

} // namespace mpitranspose

#endif
